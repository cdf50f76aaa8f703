"""The DTization paper's scaler."""
