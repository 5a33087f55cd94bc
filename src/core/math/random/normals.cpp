#include "random/normals.hpp"

#include <algorithm>
#include <array>

#include "postern/math/detail/rounding_mode.hpp"
#include "random/gaussian_kernels.hpp"

namespace postern::detail {

void draw_normals(std::span<double> out, std::span<const double> terms, Precision precision,
                  Rng& rng) {
  require_rounding_to_nearest();
  const auto draw = [&](std::span<double> batch) {
    rng.fill(std::as_writable_bytes(batch));
    if (precision == Precision::high) {
      alignas(64) std::array<double, kNormalBatch / 2> third;  // NOLINT(*-member-init)
      const auto words = std::as_writable_bytes(std::span(third).first(batch.size() / 2));
      rng.fill(words);
      words_to_normals(batch, third.data());
      wipe(words.data(), words.size());
    } else {
      words_to_normals(batch, nullptr);
    }
    if (!terms.empty()) apply_odd_polynomial(batch, terms);
  };

  while (out.size() >= kNormalGroup) {
    const std::size_t count = std::min(out.size() - out.size() % kNormalGroup, kNormalBatch);
    draw(out.first(count));
    out = out.subspan(count);
  }
  if (out.empty()) return;
  std::array<double, kNormalGroup> group{};
  draw(group);
  std::copy_n(group.begin(), out.size(), out.begin());
  wipe(group.data(), sizeof group);
}

}  // namespace postern::detail
