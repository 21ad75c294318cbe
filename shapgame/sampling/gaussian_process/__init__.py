"""The default estimator: a Gaussian process fitted to the sampled coalitions."""
