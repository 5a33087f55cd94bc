#include "fiat_shamir/wire.hpp"

#include <bit>

#include "fiat_shamir/gap_code.hpp"
#include "fiat_shamir/huffman.hpp"
#include "fiat_shamir/rounding_kernels.hpp"
#include "fiat_shamir/setup.hpp"
#include "postern/support/detail/bit_stream.hpp"
#include "postern/support/error.hpp"

namespace postern::detail {
namespace {

// A value in [-bound, bound] is stored with the bound added.
std::size_t bounded_bits(std::int32_t bound) {
  return std::bit_width(static_cast<std::uint32_t>(2 * bound));
}

void put_bounded(BitWriter& writer, std::int32_t value, std::int32_t bound) {
  writer.put(value + bound, bounded_bits(bound));
}

// A polynomial that opens a signature. Each width that a set has gets code of its own.
template <std::size_t Bits, std::size_t... Others>
void put_opening(BitWriter& writer, ConstCoefficients values, std::int32_t bound) {
  if (bounded_bits(bound) != Bits) {
    if constexpr (sizeof...(Others) > 0) return put_opening<Others...>(writer, values, bound);
    for (const std::int32_t value : values) put_bounded(writer, value, bound);
    return;
  }
  for (std::size_t first = 0; first < values.size(); first += 64)
    writer.put_64<Bits>(
        [&](std::size_t i) { return static_cast<std::uint32_t>(values[first + i] + bound); });
}

// Group values go at a time, since the stream takes as long over one as over several.
template <std::size_t Group>
void get_bounded(BitReader& reader, Coefficients values, std::int32_t bound) {
  const std::size_t bits = bounded_bits(bound);
  for (std::size_t i = 0; i < values.size(); i += Group) {
    Word group = reader.get(Group * bits);
    for (std::size_t j = 0; j < Group; ++j, group >>= bits)
      values[i + j] = static_cast<std::int32_t>(group & low_mask(bits)) - bound;
  }
}

void get_challenge(BitReader& reader, const ParameterSet& set, Coefficients c,
                   std::size_t sign_bits) {
  const Challenge challenge = get_gaps(reader, set, sign_bits);
  if (challenge.size != set.weight) throw_damaged("a term of its challenge lies past the degree");
  write_challenge(challenge, c);
}

// Each format says what it `holds`, and how to `put` and `get` that. Whatever the bits, `get` makes
// a challenge that the format holds.
class GlpFormat {
 public:
  GlpFormat(const ParameterSet& set, const GlpSet& glp)
      : glp_(glp), n_(set.degree), block_(n_ / set.weight), bound_(glp.response_bound()) {}

  bool holds(const Challenge& challenge) const {
    for (std::size_t i = 0; i < challenge.size; ++i)
      if (challenge.slots[i].position - i * block_ >= block_) return false;
    return true;
  }
  bool holds(ConstCoefficients z) const {
    return all_within(z, bound_) && glp_count_escapes(z.last(n_), glp_) <= glp_.most_escapes;
  }
  void put(BitWriter& writer, ConstCoefficients z, const Challenge& challenge) const {
    put_opening<15, 16>(writer, z.first(n_), bound_);
    for (std::size_t first = n_; first < z.size(); first += kRun) {
      const auto run = z.subspan(first).first<kRun>();
      std::array<std::int32_t, kRun> codes;
      std::ranges::transform(run, codes.begin(),
                             [&](std::int32_t value) { return code_of(value); });
      Word group = 0;
      for (std::size_t i = 0; i < kRun; ++i) group |= static_cast<Word>(codes[i]) << (2 * i);
      writer.put(group, 2 * kRun);
      for (Word rest = escapes_in(group); rest != 0; rest &= rest - 1)
        put_bounded(writer, run[std::countr_zero(rest) / 2], bound_);
    }
    for (const auto [position, sign] : challenge.terms())
      writer.put((position & (block_ - 1)) | (block_ * (sign + 1) / 2), std::bit_width(block_));
  }
  void get(BitReader& reader, Coefficients z, Coefficients c) const {
    get_bounded<2>(reader, z.first(n_), bound_);
    std::array<std::array<std::int32_t, 2>, 16> meanings;  // Of two codes at once.
    for (int codes = 0; codes < 16; ++codes)
      meanings[codes] = {(codes % 4 - 1) * bound_, (codes / 4 - 1) * bound_};
    for (std::size_t first = n_; first < z.size(); first += kRun) {
      const Word group = reader.get(2 * kRun);
      for (std::size_t i = 0; i < kRun; i += 2)
        std::ranges::copy(meanings[(group >> (2 * i)) & 15], &z[first + i]);
      for (Word rest = escapes_in(group); rest != 0; rest &= rest - 1) {
        std::int32_t& value = z[first + std::countr_zero(rest) / 2];
        get_bounded<1>(reader, {&value, 1}, bound_);
        if (code_of(value) != kEscape) throw_damaged("z2 spells out a value that has a short code");
      }
    }
    std::ranges::fill(c, 0);
    for (std::size_t start = 0; start < n_; start += block_) {
      const std::size_t term = reader.get(std::bit_width(block_));
      c[start + (term & (block_ - 1))] = 2 * static_cast<int>(term >= block_) - 1;
    }
  }

 private:
  // The codes of so many entries of z2 come before their escapes.
  static constexpr std::size_t kRun = 16;
  static constexpr std::int32_t kEscape = 3;
  static Word escapes_in(Word codes) { return codes & (codes >> 1) & 0x55555555; }
  // 0, 1 and 2 for -K, 0 and K. Which it is cannot be predicted, so this does not branch.
  std::int32_t code_of(std::int32_t value) const {
    return kEscape - 3 * (value == -bound_) - 2 * (value == 0) - (value == bound_);
  }

  GlpSet glp_;
  std::size_t n_, block_;
  std::int32_t bound_;
};

class BlissFormat {
 public:
  BlissFormat(const ParameterSet& set, const BlissSet& bliss)
      : set_(set),
        bliss_(bliss),
        code_(once_for<HuffmanTables>(set, [&] { return HuffmanTables(bliss); }).code()) {}

  static bool holds(const Challenge& challenge) {
    return std::ranges::all_of(challenge.terms(), [](Monomial term) { return term.sign > 0; });
  }
  bool holds(ConstCoefficients z) const {
    return all_within(z.first(set_.degree), bliss_.entry_bound) &&
           all_within(z.last(set_.degree), bliss_.hint_bound());
  }
  void put(BitWriter& writer, ConstCoefficients z, const Challenge& challenge) const {
    code_.put(writer, z.first(set_.degree), z.last(set_.degree));
    put_gaps(writer, set_, challenge, 0);
  }
  void get(BitReader& reader, Coefficients z, Coefficients c) const {
    code_.get(reader, z.first(set_.degree), z.last(set_.degree));
    get_challenge(reader, set_, c, 0);
  }

 private:
  const ParameterSet& set_;
  const BlissSet& bliss_;
  PairCode code_;
};

class RingTeslaFormat {
 public:
  RingTeslaFormat(const ParameterSet& set, const RingTeslaSet& tesla)
      : set_(set), bound_(tesla.response_bound()) {}

  static bool holds(const Challenge& /*challenge*/) { return true; }
  bool holds(ConstCoefficients z) const { return all_within(z, bound_); }
  void put(BitWriter& writer, ConstCoefficients z, const Challenge& challenge) const {
    put_opening<20, 22, 23>(writer, z, bound_);
    put_gaps(writer, set_, challenge, 1);
  }
  void get(BitReader& reader, Coefficients z, Coefficients c) const {
    get_bounded<2>(reader, z, bound_);
    get_challenge(reader, set_, c, 1);
  }

 private:
  const ParameterSet& set_;
  std::int32_t bound_;
};

// Flattening lets the bit stream's state stay in registers.
template <class Use>
[[gnu::flatten]] void with_format(const ParameterSet& set, const Use& use) {
  if (const auto* glp = std::get_if<GlpSet>(&set.family)) use(GlpFormat(set, *glp));
  if (const auto* bliss = std::get_if<BlissSet>(&set.family)) use(BlissFormat(set, *bliss));
  if (const auto* tesla = std::get_if<RingTeslaSet>(&set.family)) use(RingTeslaFormat(set, *tesla));
}

}  // namespace

std::span<const std::byte> pack_signature(const ParameterSet& set, ConstCoefficients values,
                                          std::span<std::byte, kMostPackedBytes> room) {
  const ConstCoefficients z = values.first(values.size() - set.degree);
  const Challenge challenge = challenge_of(values.last(set.degree), set.weight);
  std::size_t used = 0;
  with_format(set, [&](const auto& format) {
    if (challenge.size != set.weight || !format.holds(challenge) || !format.holds(z))
      throw ParameterError(concat("this signature is outside the bounds of ", set.name,
                                  ", so it is invalid and has no binary form; keep it as JSON"));
    BitWriter writer(room.data());
    format.put(writer, z, challenge);
    used = writer.end() - room.data();
  });
  return room.first(used);
}

void unpack_signature(const ParameterSet& set, std::span<const std::byte> bytes,
                      Coefficients values) {
  const Coefficients z = values.first(values.size() - set.degree);
  const Coefficients c = values.last(set.degree);
  with_format(set, [&](const auto& format) {
    BitReader reader(bytes);
    format.get(reader, z, c);
    if (!finish_reading(reader).empty()) throw_damaged("unused bytes follow the signature");
    if (!format.holds(z)) throw_damaged(concat("its values are outside the bounds of ", set.name));
  });
}

}  // namespace postern::detail
