# Only .ci/lint needs these.
channels: [conda-forge, nodefaults]
dependencies:
  - clang-tools=22.1.0
  - clang-22=22.1.0
  - llvm-openmp=22.1.0
  - shellcheck=0.11.0
  - ruff=0.16.9
  - python=3.12.15
  - pip=26.2.1
  - pip:
      - mypy==2.3.0
      - import-linter==2.18
