# The tiny job of `./cryptosweep doctor`.
experiments:
  - experiment: kpabe
    grid: {attributes: 2, gadget_base: auto, repeats: 1, backend: cuda}
