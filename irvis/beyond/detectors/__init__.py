"""Outlier detectors that go beyond the papers."""
