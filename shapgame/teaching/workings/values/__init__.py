"""The workings of the values other than Shapley's."""
