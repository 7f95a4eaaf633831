add_compile_options($<$<CONFIG:Release>:-O2>)  # the time goes to the kernels, and these templates are slow to optimize
cryptosweep_family(cryptosweep_io cryptosweep_lattice cryptosweep_pairing cryptosweep_policy cryptosweep_ring cryptosweep_vectors)
