"""Occam beside its peers: `python -m benchmarks`."""
