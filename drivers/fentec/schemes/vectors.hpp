#pragma once

// What the vector schemes share. Each has setup, keygen, encrypt and decrypt, takes fresh coins in each call,
// and stores its objects through kernels/io/archive.hpp. prepare() and its kin build tables, which change no result.

#include "kernels/random/prg.hpp"
#include "kernels/vectors/vectors.hpp"

namespace cryptosweep::fentec {

using vectors::Domain;
using vectors::EntryCodec;
using vectors::format_value;
using vectors::InnerProduct;
using vectors::QuadraticForm;
using vectors::Vector;
using vectors::VectorPair;
using vectors::View;

/// The bound of a result that a logarithm must find. Throws BadInput if it is past that limit.
i64 checked_discrete_log_bound(i128 result_bound);

/// Each scheme's objects derive from these, for the kind that their stored form names.
struct PublicKeyKind {
  static constexpr std::string_view kind = "fentec.mpk";
};
struct SecretKeyKind {
  static constexpr std::string_view kind = "fentec.msk";
};
struct FunctionKeyKind {
  static constexpr std::string_view kind = "fentec.key";
};
struct CiphertextKind {
  static constexpr std::string_view kind = "fentec.ct";
};

template <class PublicKey, class SecretKey>
struct MasterKeys {
  PublicKey mpk;
  SecretKey msk;
};

}  // namespace cryptosweep::fentec
