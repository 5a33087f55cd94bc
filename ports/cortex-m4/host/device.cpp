#include "device.hpp"

#include <algorithm>

#include "postern/m4.h"

namespace postern::m4 {
namespace {

// So that a test sees which bytes of an output were written.
Data unwritten(std::size_t size) { return Data(size, 0xee); }

std::uint32_t size_of(const Data& data) { return static_cast<std::uint32_t>(data.size()); }

}  // namespace

Device::Device(Machine& machine, std::string_view set, std::string_view seed)
    : machine_(machine),
      set_(*detail::find_crypto_sign_set(set)),
      prefix_("postern_" + std::string(set) + "_"),
      rng_(Rng::from_seed(seed)) {
  std::ranges::replace(prefix_, '-', '_');
}

std::int32_t Device::call(const std::string& function, const Arguments& arguments) {
  std::array<std::byte, 32> entropy{};
  if (has_entropy) rng_.fill(entropy);
  machine_.write(machine_.image().address_of("entropy"), entropy);
  return machine_.call(function, arguments);
}

std::optional<KeyPair> Device::crypto_sign_keypair() {
  const std::uint32_t pk = machine_.put(0, unwritten(set_.public_key_bytes));
  const std::uint32_t sk = machine_.put(1, unwritten(set_.secret_key_bytes));
  buffer_bytes_ = set_.public_key_bytes + set_.secret_key_bytes;
  const std::int32_t status = call(prefix_ + "crypto_sign_keypair", {pk, sk});
  output_ = machine_.get(sk, set_.secret_key_bytes);
  if (status != 0) return std::nullopt;
  return KeyPair{machine_.get(pk, set_.public_key_bytes), output_};
}

std::optional<Data> Device::prepare(const std::string& function, std::size_t room,
                                    const Data& packed) {
  const std::uint32_t key = machine_.put(0, unwritten(room));
  buffer_bytes_ = room + packed.size();
  const std::int32_t status = call(function, {key, machine_.put(1, packed), size_of(packed)});
  output_ = machine_.get(key, room);
  return status == 0 ? std::optional(output_) : std::nullopt;
}

// Signing and opening take an output, its length, an input, its length and a key. In api.h a length
// has two words, which start at an even place.
std::optional<Data> Device::transform(const std::string& function, std::size_t room,
                                      const Data& input, const Data& key) {
  const std::uint32_t out = machine_.put(0, unwritten(room));
  const std::uint32_t length = machine_.put(1, unwritten(8));
  const std::uint32_t in = machine_.put(2, input);
  const std::uint32_t key_at = machine_.put(3, key);
  buffer_bytes_ = room + input.size() + key.size();
  const std::int32_t status =
      call(function, function.starts_with(prefix_)
                         ? Arguments{out, length, in, 0, size_of(input), 0, key_at}
                         : Arguments{out, length, in, size_of(input), key_at});
  output_ = machine_.get(out, room);
  if (status != 0) return std::nullopt;
  return machine_.get(out, machine_.get<std::uint32_t>(length, 1)[0]);
}

std::optional<Data> Device::crypto_sign(const Data& message, const Data& sk) {
  return transform(prefix_ + "crypto_sign", set_.added_bytes + message.size(), message, sk);
}
std::optional<Data> Device::crypto_sign_open(const Data& sm, const Data& pk) {
  return transform(prefix_ + "crypto_sign_open", sm.size(), sm, pk);
}
std::optional<Data> Device::prepare_signing_key(const Data& sk) {
  return prepare("postern_m4_prepare_signing_key", sizeof(postern_m4_signing_key), sk);
}
std::optional<Data> Device::prepare_verifying_key(const Data& pk) {
  return prepare("postern_m4_prepare_verifying_key", sizeof(postern_m4_verifying_key), pk);
}
std::optional<Data> Device::sign(const Data& message, const Data& prepared) {
  return transform("postern_m4_sign", set_.added_bytes + message.size(), message, prepared);
}
std::optional<Data> Device::open(const Data& sm, const Data& prepared) {
  return transform("postern_m4_open", sm.size(), sm, prepared);
}

}  // namespace postern::m4
