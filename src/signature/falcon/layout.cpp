#include "falcon/layout.hpp"

#include <bit>
#include <string>

#include "postern/signature/detail/falcon.hpp"
#include "postern/support/detail/text.hpp"

namespace postern::detail {
namespace falcon {
namespace {

constexpr std::array kLayouts = {Layout{"falcon-512", 512, 6, 666},
                                 Layout{"falcon-1024", 1024, 5, 1280}};
constexpr std::array kKinds = {Kind::verifying_key, Kind::signing_key, Kind::signature};

std::string_view name_of(Kind kind) {
  constexpr std::array kNames = {"verifying-key", "signing-key", "signature"};
  return kNames[static_cast<std::size_t>(kind)];
}

struct Lengths {
  std::size_t least, most;

  bool allow(std::size_t size) const { return least <= size && size <= most; }
  std::string to_string() const {
    return least == most ? concat(least) : concat(least, " to ", most);
  }
};

// A coefficient of a signature takes a sign, its low bits, up to 15 zeros and a one.
Lengths lengths_of(const Layout& layout, Kind kind) {
  if (kind != Kind::signature) return {layout.bytes(kind), layout.bytes(kind)};
  const std::size_t least = 1 + kSaltBytes + layout.degree * (kLowBits + 2) / 8;
  return {least, least + layout.degree * (kLargestSize >> kLowBits) / 8};
}

bool is_framed(const Layout& layout, Kind kind, std::span<const std::byte> bytes) {
  return lengths_of(layout, kind).allow(bytes.size()) && bytes.front() == layout.header(kind);
}

[[noreturn]] void refuse_frame(const Layout& layout, Kind kind, std::span<const std::byte> bytes) {
  const std::string wanted = concat(layout.scheme, " ", name_of(kind));
  if (bytes.empty()) throw FormatError(concat("is empty; give a raw ", wanted));
  if (const auto label = falcon_label(bytes))
    throw FormatError(concat("looks like a raw ", label->scheme, " ", label->kind, ", not a ",
                             wanted, "; name the set and the kind that it has"));
  const std::byte header = layout.header(kind);
  if (bytes.front() != header)
    throw FormatError(concat("starts with the byte 0x", to_hex(bytes.first(1)), ", where a raw ",
                             wanted, " has 0x", to_hex({&header, 1}),
                             "; give the bytes of round 3 Falcon, with nothing around them"));
  const Lengths lengths = lengths_of(layout, kind);
  const bool line_end = bytes.size() > lengths.most && bytes.size() <= lengths.most + 2 &&
                        bytes.back() == std::byte{'\n'};
  throw FormatError(concat("has ", bytes.size(), " bytes, where a raw ", wanted, " has ", lengths,
                           line_end ? "; remove the newline at its end"
                                    : "; copy all of it again, as binary and with nothing added"));
}

}  // namespace

std::byte Layout::header(Kind kind) const {
  constexpr std::array kHighBits = {0x00, 0x50, 0x30};
  return static_cast<std::byte>(kHighBits[static_cast<std::size_t>(kind)] +
                                std::countr_zero(degree));
}

std::size_t Layout::bytes(Kind kind) const {
  if (kind == Kind::signature) return padded_bytes;
  return 1 + degree * (kind == Kind::verifying_key ? kResidueBits : 2 * small_bits + kBigBits) / 8;
}

const Layout& layout_of(std::size_t degree) { return kLayouts[degree == 512 ? 0 : 1]; }

const Layout& layout_of(const TrapdoorParams& params) {
  if (!is_falcon(params))
    throw ParameterError(concat("the set ", params.name(), " has no raw Falcon format; ",
                                "use falcon-512 or falcon-1024"));
  return layout_of(params.ring().degree());
}

void mirror_each(std::span<std::byte> bytes) noexcept {
  for (std::byte& byte : bytes)
    byte = static_cast<std::byte>(mirrored(std::to_integer<std::uint64_t>(byte), 8));
}

ByteVector unframed(const Layout& layout, Kind kind, std::span<const std::byte> bytes) {
  if (!is_framed(layout, kind, bytes)) refuse_frame(layout, kind, bytes);
  ByteVector body;
  append(body, bytes.subspan(1));
  mirror_each(body);
  return body;
}

}  // namespace falcon

std::optional<FalconLabel> falcon_label(std::span<const std::byte> bytes) {
  for (const falcon::Layout& layout : falcon::kLayouts)
    for (const falcon::Kind kind : falcon::kKinds)
      if (falcon::is_framed(layout, kind, bytes))
        return FalconLabel{layout.scheme, falcon::name_of(kind)};
  return std::nullopt;
}

}  // namespace postern::detail
