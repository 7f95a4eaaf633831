cryptosweep_family()
