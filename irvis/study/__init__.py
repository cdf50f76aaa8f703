"""What the notebooks share: the data sets, the experiments, and the ledger of the papers' claims.

A notebook loads its data through `page.Page`, runs experiments from `outlier` or `scaling`, and
judges the paper's claims with `criteria`. `ledger` gathers the verdicts of all notebooks.
"""
