"""`irvis reproduce`: the pipeline that runs the notebooks and gathers their results.

`command` reads the options, `plan` checks them and lists the steps, and `run` carries the steps
out, each through `execute`. `book` then builds a website from the results, and `committed` compares
them with those in the repository.
"""
