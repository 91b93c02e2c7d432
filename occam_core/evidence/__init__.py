"""The probability of the whole graph under each family of models."""
