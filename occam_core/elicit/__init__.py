"""Ranges of features become priors."""
