"""`irvis score`: find the strangest rows of a table file, and say why they are strange."""
