#include "oracle/fiat_shamir.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

namespace oracle {
namespace {

std::int64_t mod(std::int64_t x, std::int64_t m) { return (x % m + m) % m; }

std::string little_endian(const Coefficients& values, int width) {
  std::string bytes;
  for (const std::int64_t value : values)
    for (int i = 0; i < width; ++i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}

std::int64_t read_word(const std::string& bytes, std::size_t index, int width) {
  std::int64_t word = 0;
  for (int i = width; i-- > 0;) word = 256 * word + (bytes.at(index * width + i) & 255);
  return word;
}

Coefficients commitment(const SignatureModel& model, const Polynomials& key,
                        const Polynomials& signature) {
  const std::int64_t q = model.q;
  const Coefficients& c = signature.back();
  Coefficients w;
  for (std::size_t part = 0; part < key.size(); ++part) {
    const std::string name = model.is_glp() ? "a" : "a" + std::to_string(part + 1);
    const auto az = product(signature[0], model.is_bliss() ? key[0] : expand(model, name));
    const auto tc = product(c, key[part]);
    for (std::size_t i = 0; i < model.n; ++i) {
      if (model.is_glp()) {
        const std::int64_t centred = mod(az[i] + signature[1][i] - tc[i] + q / 2, q) - q / 2;
        const std::int64_t step = 2 * model.bound + 1;
        w.push_back((centred + model.bound - mod(centred + model.bound, step)) / step);
      } else if (model.is_bliss()) {
        const std::int64_t r = mod(-az[i], q);
        const std::int64_t u = mod(r + r % 2 * q + q * c[i], 2 * q);
        w.push_back(
            mod(((u + (1 << (model.d - 1))) >> model.d) + signature[1][i], 2 * q >> model.d));
      } else {
        w.push_back(mod(az[i] - tc[i], q) >> model.d);
      }
    }
  }
  return w;
}

// X^j (f, 2g + 1)
Coefficients rotated(const Polynomials& secret, std::size_t j) {
  const std::size_t n = secret[0].size();
  Coefficients both(2 * n);
  for (std::size_t i = 0; i < n; ++i) {
    const std::size_t to = i + j < n ? i + j : i + j - n;
    both[to] = to < j ? -secret[0][i] : secret[0][i];
    both[n + to] = (to < j ? -1 : 1) * (2 * secret[1][i] + (i == 0));
  }
  return both;
}

std::int64_t dot(const Coefficients& a, const Coefficients& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), std::int64_t{0});
}

std::int64_t top(Coefficients values, std::int64_t count) {
  std::partial_sort(values.begin(), values.begin() + count, values.end(), std::greater());
  return std::accumulate(values.begin(), values.begin() + count, std::int64_t{0});
}

}  // namespace

std::string shake256(const std::string& input, std::size_t length) {
  std::string output(length, 0);
  EVP_MD_CTX* context = EVP_MD_CTX_new();
  EVP_DigestInit(context, EVP_shake256());
  EVP_DigestUpdate(context, input.data(), input.size());
  EVP_DigestFinalXOF(context, reinterpret_cast<unsigned char*>(output.data()), length);
  EVP_MD_CTX_free(context);
  return output;
}

std::string stream(std::string label, const std::string& purpose, const std::string& data,
                   std::size_t length) {
  if (label.starts_with("bliss-b")) label.erase(5, 2);
  return shake256("postern/1/" + label + "/" + purpose + '\0' + data, length);
}

Coefficients expand(const SignatureModel& model, const std::string& purpose) {
  const std::string bytes = stream(model.name, purpose, "", 16 * model.n);
  const auto range = std::int64_t{1} << std::bit_width(static_cast<std::uint64_t>(model.q));
  Coefficients values;
  for (std::size_t i = 0; values.size() < model.n; ++i)
    if (const auto value = read_word(bytes, i, 4) % range; value < model.q) values.push_back(value);
  return values;
}

Coefficients product(const Coefficients& sparse, const Coefficients& dense) {
  const std::size_t n = dense.size();
  Coefficients result(n);
  for (std::size_t i = 0; i < n; ++i) {
    if (sparse[i] == 0) continue;
    for (std::size_t j = 0; j < n - i; ++j) result[i + j] += sparse[i] * dense[j];
    for (std::size_t j = n - i; j < n; ++j) result[i + j - n] -= sparse[i] * dense[j];
  }
  return result;
}

const std::vector<SignatureModel>& SignatureModel::all() {
  static const std::vector<SignatureModel> models = {
      {"glp-1", 512, 8383489, 32, 16352, 0, 5, 0, 7.53, 8939},
      {"glp-2", 1024, 16760833, 32, 32736, 0, 11, 0, 7.40, 18800},
      {"bliss-0", 256, 7681, 12, 530, 5, 2492, 100, 7.42, 3249},
      {"bliss-1", 512, 12289, 23, 2100, 10, 12872, 215, 1.65, 5591},
      {"bliss-2", 512, 12289, 23, 1563, 10, 11074, 107, 7.61, 4907},
      {"bliss-3", 512, 12289, 30, 1760, 9, 10206, 250, 2.80, 6015},
      {"bliss-4", 512, 12289, 39, 1613, 8, 9901, 271, 5.29, 6548},
      {"bliss-b-0", 256, 7681, 12, 530, 5, 2492, 100, 2.45, 3249},
      {"bliss-b-1", 512, 12289, 23, 2100, 10, 12872, 215, 1.21, 5591},
      {"bliss-b-2", 512, 12289, 23, 1563, 10, 11074, 107, 2.18, 4907},
      {"bliss-b-3", 512, 12289, 30, 1760, 9, 10206, 250, 1.40, 6015},
      {"bliss-b-4", 512, 12289, 39, 1613, 8, 9901, 271, 1.61, 6548},
      {"ring-tesla-1", 512, 8399873, 11, 2097151 - 993, 21, 0, 30, 3.44, 11349},
      {"ring-tesla-2", 512, 51750913, 19, 4194303 - 3173, 23, 0, 52, 3.17, 11909},
      {"ring-tesla-chopra", 1024, 5767169, 16, 509644 - 113, 19, 0, 2, 2.94, 20612}};
  return models;
}

Coefficients SignatureModel::challenge(const Polynomials& key, const std::string& message,
                                       const Polynomials& signature,
                                       const std::string& context) const {
  std::string key_bytes;
  for (const Coefficients& part : key) key_bytes += little_endian(part, 4);
  const std::string tr = stream(name, "key", key_bytes, 32);
  const std::string framed = little_endian({std::ssize(context)}, 8) + context;
  const std::string mu = context.empty()
                             ? stream(name, "message", tr + message, 64)
                             : stream(name, "message-in-context", tr + framed + message, 64);
  const std::string w =
      little_endian(commitment(*this, key, signature), is_glp() || n == 256 ? 2 : 1);
  const std::string bytes = stream(name, "challenge", mu + w, 512);

  Coefficients c(n);
  for (std::size_t i = 0, placed = 0; placed < static_cast<std::size_t>(weight); ++i) {
    const std::size_t word = read_word(bytes, i, is_glp() ? 1 : 2);
    const std::size_t position = is_glp() ? i * n / 32 + word % (n / 32) : word % n;
    if (c[position] != 0) continue;
    const bool minus = is_glp() ? (word & n / 32) == 0 : !is_bliss() && word >= 32768;
    c[position] = minus ? -1 : 1;
    ++placed;
  }
  return c;
}

Coefficients SignatureModel::shift(const Polynomials& secret, const Coefficients& c) const {
  Coefficients v(2 * n);
  for (std::size_t j = 0; j < n; ++j) {
    if (c[j] == 0) continue;
    const Coefficients term = rotated(secret, j);
    const int sign = name.starts_with("bliss-b") && dot(v, term) >= 0 ? -1 : 1;
    for (std::size_t i = 0; i < v.size(); ++i) v[i] += sign * term[i];
  }
  return v;
}

std::int64_t SignatureModel::longest_shift(const Polynomials& secret) const {
  Coefficients t;
  for (std::size_t j = 0; j < n; ++j) t.push_back(dot(rotated(secret, 0), rotated(secret, j)));
  Coefficients rows;
  for (std::size_t i = 0; i < n; ++i) {
    Coefficients row;
    for (std::size_t j = 0; j < n; ++j) row.push_back(t[std::max(i, j) - std::min(i, j)]);
    rows.push_back(top(row, weight));
  }
  return top(rows, weight);
}

}  // namespace oracle
