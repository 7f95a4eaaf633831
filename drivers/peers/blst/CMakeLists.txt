include(../common/peers.cmake)
peers_part(bls12_381 cryptosweep_pairing)
cryptosweep_family(peers_bls12_381)
peers_rust(blst)
