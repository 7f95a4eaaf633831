include(../common/peers.cmake)
peers_part(ntt)
cryptosweep_family(peers_ntt)
peers_rust(tfhe-ntt)
