# conda env create -f environment.yml && conda activate irvis
# The exact versions behind the committed results are in constraints.txt.
# The bounds are those of pyproject.toml, from which pip adds the remaining packages.
name: irvis
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - jupyterlab>=4.2
  - jupytext>=1.16.2
  - matplotlib-base>=3.9
  - myst-nb>=1.3
  - numba>=0.61,<0.69
  - numpy>=2
  - pandas>=3.0.1
  - papermill>=2.6
  - pyarrow>=17
  - scikit-learn>=1.8
  - scipy>=1.15
  - sphinx>=8
  - sphinx-book-theme>=1.1
  - pip
  - pip:
      - -e .
