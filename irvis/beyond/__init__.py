"""What goes beyond the two papers: three detectors, their contest, and `irvis score`."""
