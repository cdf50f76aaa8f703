"""What the notebooks share: data sets, experiments, statistics and the ledger."""
