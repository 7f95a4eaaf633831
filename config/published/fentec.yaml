# Joins fentec.csv to our experiments. README.md explains the rules.
title: "FENTEC: Performance Analyses 2"
short_title: FENTEC
credit: Tilen Marc and Miha Stopar, deliverable D6.5, 2020
warning: >-
  Ours are on one thread, with reusable tables built beforehand and timed apart; the last section sets cold times
  beside them. Pairings are on bn-254, the class of curve that the report used.

text:
  text-2.1: table-1
  text-2.2.1: table-9
  text-2.3.1: table-15
  text-2.4.1: table-19
  text-3.1: table-28
  text-4.1: table-4
  text-4.2: table-22

# The report gave up on these.
unprinted:
  table-1: &longer_lwe
    scheme: ipfe-lwe
    implementations: [gofe, cifer]
    metrics: {keygen: s}
    grid: {length: [100, 200], bound: [1000]}
  table-2: {<<: *longer_lwe, metrics: {derive: s}}
  table-3: {<<: *longer_lwe, metrics: {encrypt: s}}
  table-4: {<<: *longer_lwe, metrics: {decrypt: s}}

joins:
  - when: {metric: setup}
    metric: paramgen
  - when: {metric: keygen}
    metric: setup
  - when: {metric: derive}
    metric: keygen
  - when: {metric: keygen_round1}
    metric: setup_round1
  - when: {metric: keygen_round2}
    metric: setup_round2
  # The report gives these for one client.
  - when: {scheme: &decentralized [dmcfe, decentralized-ddh], metric: derive}
    metric: keygen_client
  - when: {scheme: *decentralized, metric: encrypt}
    metric: encrypt_client

  - when: {scheme: [dmcfe, fhipe, fh-multi-ipe, pk-fhipe, quad, sgp, fame, gpsw]}
    set: {curve: bn-254}
  - when: {scheme: ipfe-ddh-ec}
    drop: [curve]
  # A logarithm's time follows the result's size, so these take the median over more inputs.
  - when: {scheme: [ipfe-ddh, ipfe-ddh-ec, fhipe, pk-fhipe, sgp]}
    set: {repeats: 11}

  - when: {item: text-2.1, scheme: ipfe-ddh}
    set: {group: fresh, repeats: 5}
    budget: {seconds: 3600}
  - when: {scheme: ipfe-lwe}
    note: The report gives no n, so published over ours rests on our guess of 256.
  - when: {item: text-2.1, scheme: ipfe-lwe}
    note: >-
      The report gives no n, so published over ours rests on our guess of 256. Our matrix is a seed, which setup and encrypt expand.
  - when: {item: text-3.1}
    drop: [group]

  - when: {application: mnist, scheme: sgp}
    experiment: mnist
    drop: [application, length, layers]
    set: {images: 1000, repeats: 5, hidden: 40, epochs: 100, rate: 0.012, schedule: cosine, warp: 0.15}
    budget: {seconds: 3600}
  - when: {application: mnist, scheme: sgp, metric: accuracy}
    note: >-
      Ours has 40 hidden values, is trained on random warps of only 4,000 images, and is measured on 1,000 other,
      encrypted ones. Here published over ours above 1 means that ours is worse.
  - when: {application: mnist, scheme: sgp, metric: decrypt}
    note: Ours has 40 hidden values, and its time grows with their number, which the report does not give.
  - when: {scheme: [he, linear-classifier]}
    quoted: the report quotes this from other work
