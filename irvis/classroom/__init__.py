"""For the lessons: the explorer, a study to audit, and the exercises' checks."""
