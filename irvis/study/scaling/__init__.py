"""The DTization paper's experiments.

scalers.py, models.py and metrics.py hold the three steps of one run: scale, predict and score.
tables.py and matrices.py examine the paper's Tables III and IV. experiment.py and results.py are
`irvis.compare_scalers`.
"""
