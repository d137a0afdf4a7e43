# In a checkout: conda env create -f environment.yml && conda activate cinco && cinco
name: cinco
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - babel>=2.14
  - bokeh>=3.9,<3.11
  - filelock>=3.30
  - jinja2>=3.1
  - lazy_loader>=0.4
  - markupsafe>=2.1
  - numba>=0.68,<0.69
  - numpy>=2.0
  - pandas>=2.2.2
  - panel>=1.9.4,<1.12
  - param>=2.2
  - platformdirs>=4
  - psutil>=5.9
  - pyarrow>=17
  - pydantic>=2.10
  - rich>=13
  - segno>=1.6
  - tomli>=2.1
  - tornado>=6.5
  - typer>=0.16
  # The `lab`, `train` and `cluster` extras.
  - scipy>=1.13
  - jupyterlab>=4.2
  - distributed>=2025.4
  - pip
  - pip:
      - .[train]  # JAX and Optax, where they have wheels
