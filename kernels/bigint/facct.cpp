#include "kernels/bigint/facct.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/bigint/facct_trials.hpp"
#include "kernels/core/errors.hpp"
#include "kernels/random/aes_vector.hpp"

namespace cryptosweep::bigint {
namespace {

FacctTables computed_facct_tables() {
  constexpr u64 max_x = FacctTables::max_x;
  FacctTables tables{{}, {1}};
  std::array<Integer, max_x + 2> from;
  for (u64 x = max_x + 1; x-- > 0;) from[x] = from[x + 1] + (Integer(1) << (max_x * max_x - x * x));
  for (u64 i = 0; i < max_x; ++i) tables.tails[i] = to_i128((from[i + 1] << 128) / from[0]);
  for (u64 i = 1; i < FacctTables::terms; ++i)
    tables.taylor[i] = tables.taylor[i - 1] * -std::numbers::ln2 / static_cast<double>(i);
  return tables;
}

void draw_in_vectors(std::span<i64> out, u32 k, const Prg& coins, u64 stream) {
  FacctTrials& trials = facct_trials_for(coins.backend());
  const Aes128 aes(coins.backend(), coins.seed());
  alignas(64) Block random[2][FacctBatch::blocks];
  i64 last_draws[FacctBatch::trials];
  coins.fill(stream, 0, random[0]);
  for (u64 i = 0; !out.empty(); ++i) {
    const FacctBatch batch{
        facct_tables(), k, random[i % 2], random[1 - i % 2], aes.round_keys(), stream, (i + 1) * FacctBatch::blocks};
    const bool has_room = out.size() >= FacctBatch::trials;
    const u64 count = std::min(out.size(), trials(batch, has_room ? out.data() : last_draws));
    if (!has_room) std::copy_n(last_draws, count, out.begin());
    out = out.subspan(count);
  }
}

}  // namespace

const FacctTables& facct_tables() {
  static const FacctTables tables = computed_facct_tables();
  return tables;
}

FacctTrials& facct_trials_for([[maybe_unused]] Backend backend) {
#ifdef __x86_64__
  const u64 bits = aes_register_bits(backend);
  return bits == 512 ? facct_trials_avx512 : bits == 256 ? facct_trials_vaes : facct_trials_avx2;
#else
  throw Unavailable("the vector back ends need x86-64");
#endif
}

void Facct::Stream::refill() {
  const auto& [tails, taylor] = facct_tables();
  std::array<Block, 3 * batch> random;
  coins_.fill(stream_, random.size() * batches_++, random);
  std::array<double, batch> fraction;
  std::array<double, batch> chance{};
  std::array<u64, batch> halvings;
  for (u64 i = 0; i < batch; ++i) {
    u64 x = 0;
    for (const u128 each : tails) x += std::bit_cast<u128>(random[3 * i]) < each ? 1 : 0;
    accepted_[i] = {x, scale_below(random[3 * i + 1], facct_.top_), random[3 * i + 2].hi >> 63 != 0};
    const double f = static_cast<double>(static_cast<i64>(accepted_[i].y)) / static_cast<double>(facct_.top_);
    const double exponent = f * (f + static_cast<double>(static_cast<i64>(2 * x)));
    halvings[i] = static_cast<i32>(exponent);
    fraction[i] = exponent - static_cast<i32>(exponent);
  }
  for (u64 term = FacctTables::terms; term-- > 0;)
    for (u64 i = 0; i < batch; ++i) chance[i] = chance[i] * fraction[i] + taylor[term];
  taken_ = accepted_count_ = 0;
  for (u64 i = 0; i < batch; ++i) {
    const auto [uniform, flips] = random[3 * i + 2];
    const bool is_below = static_cast<i64>(uniform >> 11) < static_cast<i64>(chance[i] * 0x1p53);
    accepted_[accepted_count_] = accepted_[i];
    accepted_count_ += u64{is_below} & u64{(flips & ((u64{1} << halvings[i]) - 1)) == 0};
  }
}

Facct::Stream::Trial Facct::Stream::next_accepted() {
  while (taken_ == accepted_count_) refill();
  return accepted_[taken_++];
}

// Both forms refuse a negative zero, or zero would come twice as often.
void Facct::Stream::next(Integer& z) {
  for (;;) {
    const auto [x, y, is_negative] = next_accepted();
    z = y;
    if (facct_.low_bits_ > 0) (z <<= facct_.low_bits_) += random_bits(low_words_, facct_.low_bits_);
    if (z >= facct_.k_) continue;
    add_multiple(z, facct_.k_, static_cast<i64>(x));
    if (is_negative) z = -z;
    if (z != 0 || !is_negative) return;
  }
}

i64 Facct::Stream::next() {
  for (;;) {
    const auto [x, y, is_negative] = next_accepted();
    const auto size = static_cast<i64>(facct_.top_ * x + y);
    const i64 sign = -i64{is_negative};
    if ((size == 0 ? sign : 0) == 0) return (size ^ sign) - sign;
  }
}

Facct::Facct(Integer k) : k_(std::move(k)), low_bits_(std::max<u64>(bit_length(k_), 62) - 62) {
  require(k_ >= 1, "the Gaussian's k must be at least 1");
  top_ = Integer(((k_ - 1) >> low_bits_) + 1).get_ui();
}

Facct Facct::at_least(double deviation) { return Facct(Integer(std::ceil(deviation / unit_deviation))); }

Integers Facct::draw(u64 count, const Prg& coins, u64 stream) const {
  Stream draws(*this, coins, stream);
  Integers all(count);
  for (Integer& z : all) draws.next(z);
  return all;
}

void Facct::draw(std::span<i64> out, const Prg& coins, u64 stream) const {
  require(largest().fits_slong_p(), "these Gaussians pass a word");
  if (coins.backend() != Backend::portable && k_.fits_uint_p())
    return draw_in_vectors(out, static_cast<u32>(k_.get_ui()), coins, 2 * stream);
  Stream draws(*this, coins, stream);
  for (i64& z : out) z = draws.next();
}

}  // namespace cryptosweep::bigint
