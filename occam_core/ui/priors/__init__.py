"""The pieces of the Priors page."""
