"""The book: a static website made from a run's notebooks and from docs/.

- `command` has the options of `irvis book`.
- `snapshot` copies the output folder's results, and brings the ledger up to date with them.
- `build` gathers the sources and runs Sphinx on them, with the settings in `conf`.
- `pages` writes the front page with the table of contents, and the notice on a run that was not
  full.
- `notebooks` adapts an executed notebook to the book, and `exhibits` its figures and tables.
- `links` makes the links that were written for Jupyter work in the book.
- `search` writes the scripts that the search needs.
- `site` puts the finished book into its folder, without touching the user's files there.
"""
