"""The pieces of the Evidence page."""
