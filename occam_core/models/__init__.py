"""Generative models and their priors."""
