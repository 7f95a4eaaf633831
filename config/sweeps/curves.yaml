# The schemes on elliptic curves at large sizes, cold and with tables. docs/performance.md has their figures.
defaults: {repeats: 7}
experiments:
  - experiment: ipfe-ddh-ec
    grid: {length: [100, 1000, 10000], tables: [false, true]}
  - experiment: [fame, gpsw]
    grid: {attributes: 100, tables: [false, true]}
  - experiment: [fhipe, dmcfe]
    grid: {length: 100, tables: [false, true]}
