"""What the notebooks share: data sets, experiments, statistics and the ledger."""

import warnings

# pooch's progress bar asks every notebook for ipywidgets, and does well without.
warnings.filterwarnings("ignore", "IProgress not found")
