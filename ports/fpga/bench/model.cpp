#include "model.hpp"

#include <algorithm>
#include <stdexcept>

namespace fpga {
namespace {

constexpr const char* kSet = "ring-tesla-2";
constexpr std::size_t kWeight = 19;
constexpr std::int64_t kStep = 1 << 23;  // 2^d

class BitString {
 public:
  void put(std::int64_t value, std::size_t bits) {
    for (std::size_t i = 0; i < bits; ++i, ++size_) {
      if (size_ % 8 == 0) bytes_ += '\0';
      bytes_.back() = static_cast<char>(bytes_.back() | (value >> i & 1) << size_ % 8);
    }
  }
  void put_all(const Polynomial& values, std::size_t bits, std::int64_t offset = 0) {
    for (const std::int64_t value : values) put(value + offset, bits);
  }
  const Bytes& bytes() const { return bytes_; }

 private:
  Bytes bytes_;
  std::size_t size_ = 0;
};

std::int64_t word_at(const Bytes& bytes, std::size_t index, std::size_t bits) {
  std::int64_t word = 0;
  for (std::size_t i = (index + 1) * bits; i-- > index * bits;)
    word = 2 * word + (bytes.at(i / 8) >> i % 8 & 1);
  return word;
}

std::int64_t reduced(std::int64_t value) { return (value % kModulus + kModulus) % kModulus; }

Bytes hash_for(const std::string& purpose, const Bytes& data, std::size_t length) {
  return oracle::stream(kSet, purpose, data, length);
}

Polynomial expand(const std::string& name) {
  using oracle::SignatureModel;
  return oracle::expand(*std::ranges::find(SignatureModel::all(), kSet, &SignatureModel::name),
                        name);
}

PublicKey times_factors(const Polynomial& operand) {
  static const std::array kFactors = {expand("a1"), expand("a2")};
  PublicKey products = {oracle::product(operand, kFactors[0]),
                        oracle::product(operand, kFactors[1])};
  for (Polynomial& product : products) std::ranges::transform(product, product.begin(), reduced);
  return products;
}

Bytes key_digest(const PublicKey& key) {
  BitString words;
  for (const Polynomial& t : key) words.put_all(t, 32);
  return hash_for("key", words.bytes(), 32);
}

}  // namespace

Secret secret_from(const std::string& name) {
  const Bytes stream = shake256(name, 3 * kDegree);
  Secret secret;
  for (std::size_t i = 0; i < stream.size(); ++i)
    secret[i / kDegree].push_back(word_at(stream, i, 8) % 201 - 100);
  return secret;
}

PublicKey public_key_of(const Secret& secret) {
  PublicKey key = times_factors(secret[0]);
  for (const std::size_t part : {0, 1})
    for (std::size_t i = 0; i < kDegree; ++i)
      key[part][i] = reduced(key[part][i] + secret[1 + part][i]);
  return key;
}

Bytes key_frame(const Secret& secret) {
  BitString fields;
  for (const Polynomial& part : secret) fields.put_all(part, 11, 1024);
  return key_digest(public_key_of(secret)) + fields.bytes();
}

Bytes key_frame(const PublicKey& key) {
  BitString fields;
  for (const Polynomial& t : key) fields.put_all(t, 26);
  return key_digest(key) + fields.bytes();
}

Secret secret_in(const Bytes& key_frame) {
  const Bytes fields = key_frame.substr(32);
  Secret secret;
  for (std::size_t i = 0; i < 3 * kDegree; ++i)
    secret[i / kDegree].push_back(word_at(fields, i, 11) - 1024);
  return secret;
}

Bytes Signature::packed() const {
  BitString bits;
  bits.put_all(z, 23, kResponseBound);
  std::size_t next = 0;
  for (const auto [position, negative] : c) {
    const auto gap = static_cast<std::int64_t>(position - next);
    bits.put(0, gap / 16);
    bits.put(1, 1);
    bits.put(gap % 16, 4);
    bits.put(negative, 1);
    next = position + 1;
  }
  return bits.bytes();
}

std::size_t Attempt::broken_limits() const {
  return std::ranges::count_if(margins, [](std::int64_t value) { return value < 0; });
}

Model::Model(const Secret& secret) : secret_(secret) {
  const Bytes frame = key_frame(secret);
  tr_ = frame.substr(0, 32);
  seed_ = hash_for("hardware-seed", frame.substr(32), 32);
}

Bytes Model::digest_of(const Bytes& message) const {
  return hash_for("message", tr_ + message, 64);
}

Attempt Model::attempt_with_mask(const Bytes& message, const Polynomial& mask) const {
  const PublicKey v = times_factors(mask);
  Bytes committed = digest_of(message);
  for (const Polynomial& part : v)
    for (const std::int64_t value : part) committed += static_cast<char>(value / kStep);

  Attempt attempt;
  auto& [z, terms] = attempt.signature;
  const Bytes stream = hash_for("challenge", committed, 256);
  Polynomial c(kDegree);
  for (std::size_t i = 0; terms.size() < kWeight; ++i) {
    const std::int64_t word = word_at(stream, i, 16);
    const Term term = {word % kDegree, word >= 32768};
    if (c[term.position] == 0) {
      c[term.position] = term.negative ? -1 : 1;
      terms.push_back(term);
    } else {
      ++attempt.skipped_words;
    }
  }
  std::ranges::sort(terms, {}, &Term::position);

  z = oracle::product(c, secret_[0]);
  std::ranges::transform(z, mask, z.begin(), std::plus());
  Polynomial w, low_w;
  for (const std::size_t part : {0, 1}) {
    const Polynomial error = oracle::product(c, secret_[1 + part]);
    for (std::size_t i = 0; i < kDegree; ++i) {
      w.push_back(reduced(v[part][i] - error[i]));
      low_w.push_back(w.back() % kStep);
    }
  }
  attempt.margins = {std::ranges::min(z) + kResponseBound, kResponseBound - std::ranges::max(z),
                     std::ranges::min(low_w) - kErrorBound,
                     kStep - kErrorBound - 1 - std::ranges::max(low_w),
                     kModulus - kErrorBound - 1 - std::ranges::max(w)};
  return attempt;
}

Attempt Model::attempt(const Bytes& fresh, const Bytes& message, int number) const {
  const Bytes stream =
      shake256(seed_ + fresh + digest_of(message) + static_cast<char>(number), 3 * kDegree);
  Polynomial mask;
  std::size_t codes = 0;
  while (mask.size() < kDegree)
    if (const std::int64_t y = word_at(stream, codes++, 23) - kMaskBound; y <= kMaskBound)
      mask.push_back(y);
  Attempt attempt = attempt_with_mask(message, mask);
  attempt.skipped_codes = static_cast<int>(codes - kDegree);
  return attempt;
}

std::vector<Attempt> Model::attempts(const Bytes& fresh, const Bytes& message) const {
  std::vector<Attempt> all;
  while (all.empty() || all.back().broken_limits() != 0)
    all.push_back(attempt(fresh, message, static_cast<int>(all.size())));
  return all;
}

Bytes Model::fresh_bytes_where(
    const Bytes& message, const std::function<bool(const std::vector<Attempt>&)>& wanted) const {
  std::size_t number = 0;
  while (!wanted(attempts(numbered_fresh_bytes(number), message))) ++number;
  return numbered_fresh_bytes(number);
}

Bytes Model::fresh_bytes_for(const Bytes& message, std::size_t count) const {
  return fresh_bytes_where(message, [&](const auto& all) {
    return all.size() == count && std::ranges::none_of(all, &Attempt::skips);
  });
}

}  // namespace fpga
