"""Each family's evidence for given labels."""
