# The Python example beside PyMIFE and our own scheme, over one grid. PyMIFE builds no tables, so ours does not either.
families: [..]
experiments:
  - experiment: [toy, pymife-ddh, ipfe-ddh-ec]
    grid: {length: [10, 30, 100], bound: 100, variant: selective, tables: false}
figures:
  - {name: encrypt, x: length, y: [encrypt, ciphertext], series: experiment, fit: true, page: lncs}
tables:
  - {name: costs, rows: [experiment, length], columns: [encrypt, decrypt, ciphertext], page: lncs}
