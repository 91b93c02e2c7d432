"""A question, its answer, and the forms in which they leave the dashboard."""
