#pragma once

// What the decentralized schemes share. Each pair of clients agrees on a key by Diffie-Hellman and expands it to a
// mask, which the earlier client subtracts and the later adds. So all the clients' shares add up to zero.

#include "drivers/fentec/schemes/vectors.hpp"
#include "kernels/core/openssl.hpp"
#include "kernels/groups/fixed_base.hpp"

namespace cryptosweep::fentec {

/// The Codec of a client's number, which has one width for all.
struct ClientCodec {
  u64 bytes() const { return sizeof(u32); }
  void encode(u64 client, u8* out) const { std::memcpy(out, &client, bytes()); }
  u64 decode(const u8* in) const {
    u32 client = 0;
    std::memcpy(&client, in, bytes());
    require<CorruptObject>(client < clients, "a stored key belongs to no client");
    return client;
  }

  u64 clients;
};

/// The generator of the mask of client `own` with each other, by its number; its own entry is not to be used.
/// The announcements must come from an authenticated channel. `instance` keeps two set-ups apart.
template <class Group>
std::vector<Prg> pair_generators(const Group& group, std::string_view instance, u64 own,
                                 const typename Group::Scalar& secret,
                                 std::span<const typename Group::Element> announcements, Backend aes) {
  require(own < announcements.size(), "there is no client ", own, " among ", announcements.size());
  for (const auto& each : announcements) require(!group.equal(each, group.zero()), "a client announced the identity");
  auto shared = groups::each_times(group, groups::bases_of(group, announcements), secret);
  group.normalize(shared);
  const Sha256Digest context = Sha256().add("cryptosweep zero share").add(instance).finish();
  std::vector<Prg> generators;
  for (u64 other = 0; other < announcements.size(); ++other) {
    Archive transcript;
    transcript.constant(context);
    for (u64 client : {std::min(own, other), std::max(own, other)}) {
      auto announced = announcements[client];
      transcript.number(client, announcements.size());
      transcript.item(group, announced);
    }
    transcript.item(group, shared[other]);
    generators.emplace_back(aes, Block::load(Sha256().add(transcript.written()).finish().data()));
  }
  return generators;
}

}  // namespace cryptosweep::fentec
