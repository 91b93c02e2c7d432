"""Model × features → draws, in seeded batches."""
