# conda env create -f environment.yml && conda activate irvis
# The exact versions behind the committed results are in constraints.txt.
name: irvis
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - jupyterlab>=4
  - jupytext>=1.16
  - matplotlib-base>=3.9
  - myst-nb>=1.3
  - numba>=0.61
  - numpy>=2
  - pandas>=2.2
  - papermill>=2.6
  - pooch>=1.8
  - pyarrow
  - scikit-learn>=1.6
  - scipy>=1.13
  - sphinx>=8
  - sphinx-book-theme>=1.1
  - pip
  - pip:
      - -e .
