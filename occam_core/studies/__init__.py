"""Both papers' experiments, rerun."""
