"""The outlier paper's factor: `definitions` with sets, `exact` for large tables."""
