"""Nested text formats as flat arrays, and the nodes and edges in them."""
