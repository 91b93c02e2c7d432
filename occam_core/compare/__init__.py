"""Feature densities, losses and the decision."""
