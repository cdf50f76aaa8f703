"""The DTization paper's scaler.

Start with scaler.py. It reads the target with target.py, and grows its decision tree with tree.py.
"""
