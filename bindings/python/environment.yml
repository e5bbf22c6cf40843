# What scripts/check-bindings and scripts/lint need for the Python package.
name: primejump-python
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - python-build
  - scikit-build-core
  - pybind11
  - numpy
  - pandas
  - arviz
  - matplotlib-base
  - networkx
  - pytest
  - ruff
  - mypy
  - pandas-stubs
