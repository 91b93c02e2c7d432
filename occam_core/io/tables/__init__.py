"""Delimited text and sheets: cells, their layout, and the ties that they state."""
