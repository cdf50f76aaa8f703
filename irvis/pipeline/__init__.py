"""`irvis reproduce`: run the notebooks in order and gather what they make."""
