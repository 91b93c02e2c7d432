"""A graph becomes numbers."""
