"""From a function in a subset of Cryptol to its minimal matrix branching program."""
