"""What `irvis.compare` and `irvis.compare_scalers` share.

A comparison takes these steps, each in a module of its own:

1. `candidates` checks the methods, and `inputs` checks and loads the data sets.
2. `seeded` runs each method from a seed, and records a failure rather than raising it.
3. `records` puts the runs in one table, and chooses among a method's candidates.
4. `results` turns that table into summaries and figures, with the tests of `significance`, and
   saves them through `files`.
"""
