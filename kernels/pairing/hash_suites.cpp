#include "kernels/pairing/hash_suites.hpp"

#include "kernels/core/short_sha256.hpp"
#include "kernels/pairing/hash.hpp"
#include "kernels/pairing/roots.hpp"

#if !defined(CRYPTOSWEEP_WIDE_CURVES) && !defined(CRYPTOSWEEP_WIDEST_CURVES)

namespace cryptosweep::pairing {
namespace {

using mcl::Fp;
using mcl::Fp2;

/// The number in two digests, from its highest byte down.
Fp number_in(Sha256Digest high, Sha256Digest low) {
  const auto number = [](Sha256Digest& digest) {
    std::ranges::reverse(digest);
    Fp x;
    x.setArray(digest.data(), digest.size());
    return x;
  };
  static const Fp shift(concat("1", std::string(2 * sizeof low, '0')), 16);
  return number(high) * shift + number(low);
}

/// An isogeny's y is y times the derivative of its x, over a constant. For x = N / h^2 that has the numerator N'h -
/// 2Nh'.
template <class Field>
HashSuite<Field> with_y_numerator(HashSuite<Field> suite, i64 constant) {
  const auto& N = suite.x_numerator;
  const auto& h = suite.kernel;
  suite.y_numerator.assign(N.size() + h.size() - 2, 0);
  for (i64 i = 0; i < std::ssize(N); ++i)
    for (i64 j = i == 0 ? 1 : 0; j < std::ssize(h); ++j) suite.y_numerator[i + j - 1] += N[i] * h[j] * Field(i - 2 * j);
  const Field factor = Field(1) / Field(constant);
  for (Field& coefficient : suite.y_numerator) coefficient *= factor;
  return suite;
}

HashSuite<Fp> suite_of_g1() {
  const auto hex = [](const char* digits) { return Fp(digits, 16); };
  return {hex("00144698a3b8e9433d693a02c96d4982b0ea985383ee66a8d8e8981aefd881ac98936f8da0e0f97f5cf428082d584c1d"),
          hex("12e2908d11688030018b12e8753eee3b2016c1f0f24f4070a0b9c14fcef35ef55a23215a316ceaa5d1cc48e98e172be0"),
          11,
          square_root(Fp(-11)),
          {hex("11a05f2b1e833340b809101dd99815856b303e88a2d7005ff2627b56cdb4e2c85610c2d5f2e62d6eaeac1662734649b7"),
           hex("17294ed3e943ab2f0588bab22147a81c7c17e75b2f6a8417f565e33c70d1e86b4838f2a6f318c356e834eef1b3cb83bb"),
           hex("0d54005db97678ec1d1048c5d10a9a1bce032473295983e56878e501ec68e25c958c3e3d2a09729fe0179f9dac9edcb0"),
           hex("1778e7166fcc6db74e0609d307e55412d7f5e4656a8dbf25f1b33289f1b330835336e25ce3107193c5b388641d9b6861"),
           hex("0e99726a3199f4436642b4b3e4118e5499db995a1257fb3f086eeb65982fac18985a286f301e77c451154ce9ac8895d9"),
           hex("1630c3250d7313ff01d1201bf7a74ab5db3cb17dd952799b9ed3ab9097e68f90a0870d2dcae73d19cd13c1c66f652983"),
           hex("0d6ed6553fe44d296a3726c38ae652bfb11586264f0f8ce19008e218f9c86b2a8da25128c1052ecaddd7f225a139ed84"),
           hex("17b81e7701abdbe2e8743884d1117e53356de5ab275b4db1a682c62ef0f2753339b7c8f8c8f475af9ccb5618e3f0c88e"),
           hex("080d3cf1f9a78fc47b90b33563be990dc43b756ce79f5574a2c596c928c5d1de4fa295f296b74e956d71986a8497e317"),
           hex("169b1f8e1bcfa7c42e0c37515d138f22dd2ecb803a0c5c99676314baf4bb1b7fa3190b2edc0327797f241067be390c9e"),
           hex("10321da079ce07e272d8ec09d2565b0dfa7dccdde6787f96d50af36003b14866f69b771f8c285decca67df3f1605fb7b"),
           hex("06e08c248e260e70bd1e962381edee3d31d79d7e22c837bc23c0bf1bc24c6b68c24b1b80b64d391fa9c8ba2e8ba2d229")},
          {},
          {hex("133341fb0962a34cb0504a9c4fada0a5090d38679b4c040d5d1c3afb023a3409fcc0815fea66d8b02bbef9c8b5a66e07"),
           hex("0264908af037bcede00d054cf5d4775e83eb6cf63c76b969f8ed174fb59fcff78d201f46f6cfc4ed6552e59ce75177b0"),
           hex("1335c502c1f54c49aceea65e87fd7203ba0f626f305fc0cfd606a5dae9f3c8e81a4b3b69600129fabd307c69bf319d39"),
           hex("094440f65f408a6e930e16e3e92dd17bf60d6e9679a8d3d58593de55ac23703042d609537eb3549aac234d896ca82944"),
           hex("04afe09d5cf4956a23b6b71f59d2b3407b415a774b7be81bbb6fa99cbc798e0ac98ba725a5bc328016b1c268b4766e85"), 1}};
}

HashSuite<Fp2> suite_of_g2() {
  HashSuite<Fp2> suite{{0, 240}, {1012, 1012}, {-2, -1}, square_root(Fp(-5)), {{304, 304}, {0, -24}, {12, -12}, 1},
                       {},       {{6, -6}, 1}};
  for (Fp2& coefficient : suite.x_numerator) coefficient /= 9;
  return suite;
}

void require_bls_381() {
  require<std::logic_error>(mcl::getCurveType() == MCL_BLS12_381, "RFC 9380's suites need the curve bls-381");
}

}  // namespace

template <class Field>
std::array<Field, 2> hash_to_field(std::string_view tag, std::string_view message) {
  require_bls_381();
  constexpr u64 degree = std::is_same_v<Field, Fp> ? 1 : 2;
  constexpr u64 bytes = 2 * degree * 2 * sizeof(Sha256Digest);
  const std::array tag_length{length_of_tag(tag)};
  // expand_message_xmd of section 5.3.1
  constexpr std::array<u8, 64> Z_pad{};
  constexpr std::array<u8, 3> lengths{bytes / 256, bytes % 256, 0};
  const Sha256Digest b_0 = ShortSha256().add(Z_pad).add(message).add(lengths).add(tag).add(tag_length).finish();
  auto next_block = [&, b = Sha256Digest{}, i = u8{0}]() mutable {
    std::ranges::transform(b, b_0, b.begin(), std::bit_xor());
    return b = ShortSha256().add(b).add(std::array{++i}).add(tag).add(tag_length).finish();
  };
  std::array<Field, 2> u;
  for (Field& element : u)
    for (u64 part = 0; part < degree; ++part) {
      const Sha256Digest high = next_block();
      element.getFp0()[part] = number_in(high, next_block());
    }
  return u;
}

template std::array<Fp, 2> hash_to_field(std::string_view, std::string_view);
template std::array<Fp2, 2> hash_to_field(std::string_view, std::string_view);

template <>
const HashSuite<Fp>& hash_suite() {
  require_bls_381();
  static const auto suite = with_y_numerator(suite_of_g1(), 11);
  return suite;
}

template <>
const HashSuite<Fp2>& hash_suite() {
  require_bls_381();
  static const auto suite = with_y_numerator(suite_of_g2(), -3);
  return suite;
}

}  // namespace cryptosweep::pairing

#endif
