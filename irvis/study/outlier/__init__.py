"""The outlier paper's experiments, open to any method."""
