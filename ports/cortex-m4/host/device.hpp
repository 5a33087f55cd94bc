#pragma once

#include <optional>

#include "machine.hpp"
#include "postern/math/rng.hpp"
#include "sets.hpp"

namespace postern::m4 {

struct KeyPair {
  Data pk, sk;
};

// The port's C functions, called from the host. Each gives nothing if it fails. A prepared key is
// its bytes.
class Device {
 public:
  // The device's entropy comes from `seed`.
  Device(Machine& machine, std::string_view set, std::string_view seed);

  const detail::CryptoSignSet& set() const { return set_; }

  std::optional<KeyPair> crypto_sign_keypair();
  std::optional<Data> crypto_sign(const Data& message, const Data& sk);
  std::optional<Data> crypto_sign_open(const Data& sm, const Data& pk);

  std::optional<Data> prepare_signing_key(const Data& sk);
  std::optional<Data> prepare_verifying_key(const Data& pk);
  std::optional<Data> sign(const Data& message, const Data& prepared);
  std::optional<Data> open(const Data& sm, const Data& prepared);

  // What the last call left in its output, and all the bytes of buffers that it was given.
  const Data& output() const { return output_; }
  std::size_t buffer_bytes() const { return buffer_bytes_; }

  bool has_entropy = true;

 private:
  std::optional<Data> prepare(const std::string& function, std::size_t room, const Data& packed);
  std::optional<Data> transform(const std::string& function, std::size_t room, const Data& input,
                                const Data& key);
  std::int32_t call(const std::string& function, const Arguments& arguments);

  Machine& machine_;
  const detail::CryptoSignSet& set_;
  std::string prefix_;
  Rng rng_;
  Data output_;
  std::size_t buffer_bytes_ = 0;
};

}  // namespace postern::m4
