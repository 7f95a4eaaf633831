# The points behind the FIFE targets. fife.py runs them in turn, round after round, so that
# a machine whose speed drifts treats both sides of each comparison alike.
defaults: {repeats: 11}
experiments:
  - experiment: aes-rate
    grid: {backend: [auto, portable]}
  - experiment: ss
    grid: {length: 1000}
  - experiment: gvw
    points: [{N: 210, t: 14}, {N: 8100, t: 29}]
    grid: {length: 1, threads: [1, 2]}
