# conda env create -f environment.yml && conda activate eventbook && python run.py
name: eventbook
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - gensim
  - jupyterlab
  - matplotlib-base
  - networkx<3.6
  - numba
  - numpy
  - pandas>=3,<4
  - papermill
  - pyarrow  # pip's would load the system's C++ library, which can be too old for conda's packages
  - pytorch-cpu=2.13
  - pytorch_geometric
  - scikit-learn
  - scipy
  - seaborn-base
  - pip:
      - ploomber==0.23.3
      - notebook==6.5.4  # left to itself, pip picks one that downgrades ipykernel
      - -e .[test]  # the helpers with the workbook extra, and the rest of what pyproject.toml lists
