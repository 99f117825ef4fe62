# From this folder: conda env create -f environment.yml, then conda activate treelab.
# pip installs the libraries, so that pyproject.toml is the one list of them.
name: treelab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - pip
  - pip:
      - .[course]
