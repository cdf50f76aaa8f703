"""What goes beyond the two papers.

- `detectors/` has three scikit-learn outlier detectors for tables with missing values.
- `peers.py` has the standard detectors that they are compared with, and `plots.py` the figures.
- `score/` is the command `irvis score`, which runs a detector on a user's file.
"""
