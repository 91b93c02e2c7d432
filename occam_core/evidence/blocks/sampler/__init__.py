"""A Gibbs sampler over partitions and parameters, for each family with inferred blocks."""
