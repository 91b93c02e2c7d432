"""Blocks that nobody named: finding them, and the evidence with the labels unknown."""
