// Falcon's signatures: the salt, and for each coefficient of x1 its sign, the low 7 bits of its
// size, and the rest of its size as that many zeros and a one.
#include <algorithm>

#include "falcon/layout.hpp"
#include "postern/signature/falcon.hpp"

namespace postern {
namespace {

using namespace detail::falcon;
using detail::concat;
using detail::throw_damaged;

struct Extent {
  std::size_t bytes;  // Of the compact form.
  bool has_code;      // Whether no size is over kLargestSize.
};

// Timing: no branch or address follows a value.
Extent extent_of(std::span<const std::int64_t> x1) {
  std::uint64_t bits = x1.size() * (kLowBits + 2);
  std::uint64_t used = 0;
  for (const std::int64_t value : x1) {
    const auto size = static_cast<std::uint64_t>((value ^ (value >> 63)) - (value >> 63));
    bits += size >> kLowBits;
    used |= size;
  }
  return {1 + kSaltBytes + (bits + 7) / 8, used <= kLargestSize};
}

std::int64_t read_coefficient(detail::BitReader& bits, std::size_t index) {
  const std::uint64_t first = mirrored(bits.get(1 + kLowBits), 1 + kLowBits);
  const auto size = static_cast<std::int64_t>((first & detail::low_mask(kLowBits)) |
                                              bits.get_unary() << kLowBits);
  const auto sign = -static_cast<std::int64_t>(first >> kLowBits);
  if (bits.overran())
    throw FormatError(concat("is truncated within coefficient ", index, "; copy all of it again"));
  if (size > kLargestSize)
    throw_damaged(concat("coefficient ", index, " has the size ", size, ", over ", kLargestSize));
  if (first == 1 << kLowBits && size == 0)
    throw_damaged(concat("coefficient ", index, " is written as -0"));
  return (size ^ sign) - sign;
}

// Zeros may follow the last coefficient to the end of its byte, or to the padded length.
void require_end(const Layout& layout, detail::BitReader& bits, std::size_t size) {
  const bool whole_byte = bits.skip_padding();
  const std::span<const std::byte> rest = bits.rest();
  const std::size_t compact = size - rest.size();
  constexpr auto kNewline = static_cast<std::byte>(mirrored('\n', 8));
  const auto ends_line_after = [&](std::size_t end) {
    return size > end && size <= end + 2 && !rest.empty() && rest.back() == kNewline;
  };
  if (ends_line_after(compact) || ends_line_after(layout.padded_bytes))
    throw FormatError("has a newline after the signature's end; remove it");
  if (!whole_byte || std::ranges::count(rest, std::byte{0}) != std::ssize(rest))
    throw_damaged("a bit is set after its last coefficient");
  if (size != compact && size != layout.padded_bytes)
    throw FormatError(concat("has ", size, " bytes, where this signature has ", compact, ", or ",
                             layout.padded_bytes, " if padded; copy exactly those bytes"));
}

}  // namespace

bool detail::fits_falcon_signature(const ShortMatrix& x1) {
  std::vector<std::int64_t> values = x1.to_int64();
  const auto [bytes, has_code] = extent_of(values);
  wipe(values.data(), std::span(values).size_bytes());
  return (int{has_code} & int{bytes <= layout_of(x1.degree()).padded_bytes}) != 0;
}

ByteVector to_falcon_bytes(const Signature& signature) {
  const Layout& layout = layout_of(signature.params());
  if (signature.tail().infinity_norm() > kLargestSize)
    throw ParameterError(concat("a coefficient of the size ", signature.tail().infinity_norm(),
                                " does not fit Falcon's limit of ", kLargestSize,
                                "; sign the message again"));
  const std::vector<std::int64_t> x1 = signature.tail().to_int64();
  const std::size_t bytes = std::max(extent_of(x1).bytes, layout.padded_bytes);
  return framed(layout, Kind::signature, bytes, [&](detail::BitWriter& bits) {
    for (const std::byte byte : signature.salt())
      bits.put(mirrored(std::to_integer<std::uint64_t>(byte), 8), 8);
    for (const std::int64_t value : x1) {
      const auto size = static_cast<std::uint64_t>(std::abs(value));
      bits.put(mirrored(size & detail::low_mask(kLowBits), kLowBits) << 1 | (value < 0 ? 1 : 0),
               1 + kLowBits);
      bits.put_unary(size >> kLowBits);
    }
  });
}

template <>
Signature from_falcon_bytes(const TrapdoorParams& params, Bytes bytes, std::string_view name) {
  const Layout& layout = layout_of(params);
  return detail::naming(name, [&] {
    const ByteVector body = unframed(layout, Kind::signature, bytes.span());
    Signature::Salt salt;
    std::ranges::copy(bytes.span().subspan(1, kSaltBytes), salt.begin());
    detail::BitReader bits{std::span(body).subspan(kSaltBytes)};
    ShortMatrix x1 = detail::fill_coefficients({1, 1, layout.degree}, kLargestSize, [&](auto out) {
      for (std::size_t i = 0; i < out.size(); ++i) out[i] = read_coefficient(bits, i);
    });
    require_end(layout, bits, bytes.span().size());
    return Signature(params, salt, detail::published(std::move(x1)));
  });
}

}  // namespace postern
