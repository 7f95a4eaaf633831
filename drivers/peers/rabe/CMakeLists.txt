include(../common/peers.cmake)
peers_part(abe cryptosweep_policy)
cryptosweep_family(peers_abe)
peers_rust(rabe)
