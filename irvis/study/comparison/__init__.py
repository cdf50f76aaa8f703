"""What `irvis.compare` and `irvis.compare_scalers` share."""
