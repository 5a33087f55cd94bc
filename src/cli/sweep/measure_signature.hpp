#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/text.hpp"
#include "postern/postern.hpp"
#include "postern/sweep/detail/timing.hpp"
#include "samplers.hpp"
#include "sweep_tools.hpp"

namespace postern::cli {

/// The times and sizes of one point. The key signs and verifies before anything is timed, since
/// tables are built on first use.
template <class Family>
Record measure_signature(const auto& params, const Arguments& point, const detail::Effort& effort,
                         Rng& rng) {
  constexpr std::string_view kMessage = "a message of thirty-two letters.";
  Record row;
  const auto set_time = [&](std::string_view name, double milliseconds) {
    row.set_real(name, detail::rounded_value(milliseconds));
  };

  // Sizes come first, so that under a seed they do not depend on how many runs were timed.
  const auto key = with_chosen_sampler(Family::SigningKey::generate(params, rng), point);
  const auto signature = key.sign(kMessage, rng);
  std::vector<double> sizes;
  for (const auto& another : sign_batch(key, std::vector(3, kMessage), rng))
    sizes.push_back(static_cast<double>(to_bytes(another).size()));
  row.set("public_key_bytes", to_bytes(key.verifying_key()).size())
      .set("secret_key_bytes", to_bytes(key).size())
      .set("signature_bytes", Integer::from_double(detail::median(sizes)));

  const auto verify = [&] {
    if (!key.verifying_key().verify(kMessage, signature))
      throw Error("a fresh signature did not verify; report this with the parameters");
  };
  verify();
  set_time("verify_ms", median_ms(effort, verify));
  set_time("keygen_ms", median_ms(effort, [&] { Family::SigningKey::generate(params, rng); }));
  const double sign_ms = median_ms(effort, [&] { key.sign(kMessage, rng); });
  set_time("sign_ms", sign_ms);
  if constexpr (requires { key.sample_perturbation(rng); }) {
    const auto offline = [&] { return key.sample_perturbation(rng); };
    const auto online = [&](auto perturbation) {
      key.sign(kMessage, std::move(perturbation), rng);
    };
    set_time("online_ms", median_ms(effort, offline, online));
  }

  // About 10 ms of work for each thread hides the cost of starting them.
  const auto share = static_cast<std::size_t>(std::clamp(10 / sign_ms, 2.0, 64.0));
  const std::vector batch(share * thread_count(), kMessage);
  const double batch_ms = median_ms(effort, [&] { sign_batch(key, batch, rng); });
  set_time("batch_sign_ms", batch_ms / static_cast<double>(batch.size()));
  return row;
}

}  // namespace postern::cli
