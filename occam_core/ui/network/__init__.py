"""Choosing a network: the uploader, the examples and the import summary."""
