"""The commands around the notebooks. `irvis reproduce`, the *pipeline*, is a loop over papermill.

`command` reads its options, `plan` checks them and lists the steps, and `run` carries the steps
out, each through `execute`. `book` builds a website from an output folder, and `check` compares one
with the results in the repository, which `committed` looks after.
"""

# By default, Python looks for garbage after every few hundred new objects. A kernel's imports, and
# Sphinx's pages, make a great many that all stay. Looking less often saves each up to a second.
OBJECTS_BETWEEN_COLLECTIONS = 100_000
