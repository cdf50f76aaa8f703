"""`irvis reproduce`: the pipeline that runs the notebooks and gathers their results.

`command` reads the options, `plan` checks them and lists the steps, and `run` carries the steps
out, each through `execute`. `book` then builds a website from the results, and `committed` compares
them with those in the repository.
"""

# By default, Python looks for garbage after every few hundred new objects. A kernel's imports, and
# Sphinx's pages, make a great many that all stay. Looking less often saves each up to a second.
OBJECTS_BETWEEN_COLLECTIONS = 100_000
