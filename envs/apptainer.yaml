# Made only where the machine has no apptainer of its own.
channels: [conda-forge, nodefaults]
dependencies:
  - apptainer=1.4.5
