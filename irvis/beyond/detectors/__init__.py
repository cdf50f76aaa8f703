"""Three scikit-learn outlier detectors for tables with missing values. They go beyond the papers.

- `per_column.py` has `OutlierFactor`, the paper's factor adapted to missing and extreme values.
- `joint.py` has `JointOutlierFactor`, which compares a row with its nearest rows.
- `cells/detector.py` has `CellOutlierFactor`, which judges each cell given the rest of its row.

Start with `base.py`, which has the methods that all three share.
"""
