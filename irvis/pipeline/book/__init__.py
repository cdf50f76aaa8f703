"""The book: Sphinx, MyST-NB and sphinx-book-theme, over the notebooks and docs/."""
