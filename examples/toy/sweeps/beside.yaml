# The Python example beside PyMIFE and our own scheme, over one grid.
families: [..]
experiments:
  - experiment: [toy, pymife-ddh, ipfe-ddh-ec]
    grid: {length: [10, 30, 100], bound: 100, variant: selective}
