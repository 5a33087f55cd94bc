#include "storage/packing.hpp"

#include <openssl/bn.h>

#include <array>
#include <charconv>
#include <memory>
#include <utility>

#include "postern/support/detail/bit_stream.hpp"
#include "postern/support/error.hpp"
#include "postern/support/hash.hpp"

namespace postern::detail {
namespace {

constexpr std::size_t kDigitBits = kLimbBits;
constexpr std::uint64_t kDigitMask = kLimbMask;
constexpr std::size_t kRiceParameterBits = 11;
static_assert(kMaxStoredEntryBits < 1 << kRiceParameterBits);

// Calls body(values). The compiler makes a second copy of the body for one limb, the common case,
// in which every loop over limbs is gone.
template <class Span, class Body>
[[gnu::flatten]] auto specialised(Span values, const Body& body) {
  if (values.limbs == 1) return body(Span{values.data, values.size, 1, 0});
  return body(values);
}

// One value as its sign and its fold, which is x for x >= 0 and -x - 1 otherwise.
class Folded {
 public:
  Folded(const ConstLimbSpan& values, std::size_t index) noexcept
      : first_(values.data + index),
        stride_(values.stride),
        top_(values.limbs - 1),
        sign_(first_[top_ * stride_] >> 63) {}

  bool negative() const noexcept { return sign_ != 0; }

  // Digit `place` in base 2^60. A top limb that uses its whole word spills into one more.
  std::uint64_t digit(std::size_t place) const noexcept {
    const auto limb = static_cast<std::uint64_t>(first_[std::min(place, top_) * stride_] ^ sign_);
    if (place <= top_) return limb & kDigitMask;
    return place == top_ + 1 ? limb >> kDigitBits : 0;
  }

  // The fold over 2^shift, rounded down. Needs the result to be under 2^60.
  std::uint64_t shifted(std::size_t shift) const noexcept {
    if (top_ == 0)
      return static_cast<std::uint64_t>(*first_ ^ sign_) >> std::min<std::size_t>(shift, 63);
    const std::size_t place = shift / kDigitBits;
    const std::size_t within = shift % kDigitBits;
    return (digit(place) >> within) | (digit(place + 1) << (kDigitBits - within));
  }

  void put_low(BitWriter& writer, std::size_t bits) const noexcept {
    std::size_t place = 0;
    for (; bits > kDigitBits; bits -= kDigitBits) writer.put(digit(place++), kDigitBits);
    writer.put(digit(place) & low_mask(bits), bits);
  }

 private:
  const std::int64_t* first_;
  std::size_t stride_;
  std::size_t top_;
  std::int64_t sign_;
};

// Sets a value from its sign and its fold: high 2^bits, plus the reader's next `bits` bits.
inline void get_value(BitReader& reader, std::size_t bits, std::uint64_t high, bool negative,
                      const LimbSpan& out, std::size_t index) noexcept {
  const std::uint64_t sign = -static_cast<std::uint64_t>(negative);
  for (std::size_t limb = 0; limb < out.limbs; ++limb) {
    const std::size_t taken = std::min(bits, kDigitBits);
    const std::uint64_t digit = (reader.get(taken) | (high << taken)) & kDigitMask;
    high >>= kDigitBits - taken;
    bits -= taken;
    const std::uint64_t flip = limb + 1 < out.limbs ? sign & kDigitMask : sign;
    out.limb(limb)[index] = static_cast<std::int64_t>(digit ^ flip);
  }
}

// Raising the Rice parameter past `shift` costs a bit for each value, and saves this many.
std::uint64_t saving_above(ConstLimbSpan values, std::size_t shift) noexcept {
  return specialised(values, [shift](ConstLimbSpan view) {
    std::uint64_t saved = 0;
    for (std::size_t i = 0; i < view.size; ++i) saved += (Folded(view, i).shifted(shift) + 1) / 2;
    return saved;
  });
}

// The least parameter that gives the shortest code. This rule is part of the format, and makes
// the encoding unique. Savings only grow as the parameter falls, so the search stops at the first.
std::size_t rice_parameter(ConstLimbSpan values) noexcept {
  std::size_t shift = widest_bits(values);
  while (shift > 0 && saving_above(values, shift - 1) <= values.size) --shift;
  return shift;
}

void require_bits(const BitReader& reader, std::size_t count, std::size_t bits_each) {
  if (count > reader.bits_left() / bits_each)
    throw_damaged(concat("it announces ", count, " values of ", bits_each, " bits or more, where ",
                         reader.bits_left() / 8, " bytes remain"));
}

// get_unary for each value, but with one load for all the ones in a word.
void get_unaries(BitReader& reader, std::span<std::uint64_t> values) {
  std::uint64_t zeros = 0;  // Since the last one.
  for (auto next = values.begin(); next != values.end();) {
    if (reader.overran()) finish_reading(reader);  // Which refuses it.
    std::size_t used = 0;
    for (std::uint64_t word = reader.ahead() & low_mask(BitReader::kPeekBits);
         word != 0 && next != values.end(); word &= word - 1) {
      const auto at = static_cast<std::size_t>(std::countr_zero(word));
      *next++ = std::exchange(zeros, 0) + at - std::exchange(used, at + 1);
    }
    if (used == 0) zeros += used = BitReader::kPeekBits;
    reader.skip(used);
  }
}

using BigNumber = std::unique_ptr<BIGNUM, decltype(&BN_clear_free)>;

BigNumber own(BIGNUM* number) {
  require_openssl(number != nullptr, "a decimal conversion");
  return {number, &BN_clear_free};
}

// x becomes -x.
void negate(LimbSpan values, std::size_t index) noexcept {
  std::int64_t borrow = 0;
  for (std::size_t limb = 0; limb < values.limbs; ++limb) {
    std::int64_t& word = values.limb(limb)[index];
    word = borrow - word;
    borrow = word >> kDigitBits;
    if (limb + 1 < values.limbs) word &= kLimbMask;
  }
}

}  // namespace

void LimbBuffer::trim() noexcept {
  const std::size_t needed = limbs_ > 1 ? limbs_for_bits(widest_bits(span())) : 1;
  if (needed >= limbs_) return;
  for (std::size_t i = 0; i < size_; ++i)
    words_[(needed - 1) * size_ + i] += words_[(limbs_ - 1) * size_ + i] << kDigitBits;
  limbs_ = needed;
}

std::size_t entry_count(const Dimensions& shape) noexcept {
  std::size_t count = 1;
  for (const std::size_t dimension : shape)
    if (__builtin_mul_overflow(count, dimension, &count)) count = SIZE_MAX;
  return count;
}

std::size_t widest_bits(ConstLimbSpan values) noexcept {
  return specialised(values, [](ConstLimbSpan view) -> std::size_t {
    for (std::size_t place = view.limbs + 1; place-- > 0;) {
      std::uint64_t merged = 0;
      for (std::size_t i = 0; i < view.size; ++i) merged |= Folded(view, i).digit(place);
      if (merged != 0) return place * kDigitBits + static_cast<std::size_t>(std::bit_width(merged));
    }
    return 0;
  });
}

void pack_fixed(ByteVector& out, ConstLimbSpan values, std::size_t bits) {
  specialised(values, [&out, bits](ConstLimbSpan view) {
    BitWriter writer = append_bits(out, view.size * bits);
    for (std::size_t i = 0; i < view.size; ++i) Folded(view, i).put_low(writer, bits);
  });
}

LimbBuffer unpack_fixed(std::span<const std::byte>& in, std::size_t count, std::size_t bits) {
  require_bits(BitReader(in), count, std::max<std::size_t>(bits, 1));
  LimbBuffer values(count, limbs_for_bits(bits));
  in = specialised(values.span(), [in, bits](LimbSpan out) {
    BitReader reader(in);
    for (std::size_t i = 0; i < out.size; ++i) get_value(reader, bits, 0, false, out, i);
    return finish_reading(reader);
  });
  values.trim();
  return values;
}

void pack_rice(ByteVector& out, ConstLimbSpan values) {
  specialised(values, [&out, shift = rice_parameter(values)](ConstLimbSpan view) {
    std::size_t total_bits = kRiceParameterBits + view.size * (shift + 2);
    for (std::size_t i = 0; i < view.size; ++i) total_bits += Folded(view, i).shifted(shift);
    BitWriter writer = append_bits(out, total_bits);
    writer.put(shift, kRiceParameterBits);
    for (std::size_t i = 0; i < view.size; ++i) writer.put_unary(Folded(view, i).shifted(shift));
    for (std::size_t i = 0; i < view.size; ++i) {
      const Folded value(view, i);
      writer.put(value.negative() ? 1 : 0, 1);
      value.put_low(writer, shift);
    }
  });
}

LimbBuffer unpack_rice(std::span<const std::byte>& in, std::size_t count) {
  BitReader reader(in);
  const std::size_t shift = reader.get(kRiceParameterBits);
  require_bits(reader, count, shift + 2);
  Buffer<std::uint64_t> highs(count);
  get_unaries(reader, highs);
  std::uint64_t merged = 0;
  for (const std::uint64_t high : highs) merged |= high;
  const std::size_t bits = shift + static_cast<std::size_t>(std::bit_width(merged));
  if (bits > kMaxStoredEntryBits)
    throw_damaged(concat("an array has ", bits, "-bit values, past the limit of ",
                         kMaxStoredEntryBits, " bits"));
  LimbBuffer values(count, limbs_for_bits(bits));
  in = specialised(values.span(), [&highs, reader, shift](LimbSpan out) {
    BitReader rest = reader;
    for (std::size_t i = 0; i < out.size; ++i) {
      const bool negative = rest.get(1) != 0;
      get_value(rest, shift, highs[i], negative, out, i);
    }
    return finish_reading(rest);
  });
  const ConstLimbSpan out = values.span();
  if (saving_above(out, shift) > count || (shift > 0 && saving_above(out, shift - 1) <= count))
    throw_damaged(
        concat("an array has Rice parameter ", shift, ", which does not suit its values"));
  values.trim();
  return values;
}

ByteVector decimal_to_bytes(std::string_view digits) {
  WipedVector<char> terminated(digits.begin(), digits.end());
  terminated.push_back('\0');
  BIGNUM* parsed = nullptr;
  BN_dec2bn(&parsed, terminated.data());
  const BigNumber number = own(parsed);
  const int length = BN_num_bytes(number.get());
  ByteVector bytes(static_cast<std::size_t>(length));
  BN_bn2lebinpad(number.get(), reinterpret_cast<unsigned char*>(bytes.data()), length);
  return bytes;
}

void append_decimal(ByteVector& out, std::span<const std::byte> magnitude) {
  const BigNumber number = own(BN_lebin2bn(reinterpret_cast<const unsigned char*>(magnitude.data()),
                                           static_cast<int>(magnitude.size()), nullptr));
  const auto release = [](char* text) { OPENSSL_clear_free(text, std::strlen(text)); };
  const std::unique_ptr<char, decltype(release)> digits(BN_bn2dec(number.get()), release);
  require_openssl(digits != nullptr, "a decimal conversion");
  append(out, bytes_of(digits.get()));
}

void append_decimal(ByteVector& out, ConstLimbSpan values, std::size_t index) {
  if (values.limbs == 1) {
    std::array<char, 20> digits{};
    const auto end = std::to_chars(digits.begin(), digits.end(), values.data[index]);
    append(out, bytes_of({digits.data(), end.ptr}));
    return;
  }
  const Folded value(values, index);
  const std::size_t bits = (values.limbs + 1) * kDigitBits;
  ByteVector magnitude;
  {
    BitWriter writer = append_bits(magnitude, bits);
    value.put_low(writer, bits);
  }
  if (value.negative()) {
    out.push_back(std::byte{'-'});
    for (std::byte& byte : magnitude) {  // |x| is the fold plus one.
      byte = static_cast<std::byte>(std::to_integer<unsigned>(byte) + 1);
      if (byte != std::byte{0}) break;
    }
  }
  append_decimal(out, magnitude);
}

void set_from_decimal(LimbSpan values, std::size_t index, std::string_view decimal) {
  if (values.limbs == 1) {
    std::from_chars(decimal.data(), decimal.data() + decimal.size(), values.data[index]);
    return;
  }
  const bool negative = decimal.starts_with('-');
  const ByteVector magnitude = decimal_to_bytes(decimal.substr(negative ? 1 : 0));
  BitReader reader(magnitude);
  get_value(reader, values.limbs * kDigitBits, 0, false, values, index);
  if (negative) negate(values, index);
}

}  // namespace postern::detail
