"""A file becomes a Graph and an import summary."""
