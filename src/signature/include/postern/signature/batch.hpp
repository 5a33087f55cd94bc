#pragma once

#include <cstddef>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "postern/math/rng.hpp"
#include "postern/signature/scheme.hpp"
#include "postern/support/error.hpp"
#include "postern/support/parallel.hpp"

namespace postern {

/// Signs each of `messages` (texts, byte ranges or Message objects), sharing them among the
/// threads.
template <class Key, std::ranges::random_access_range Messages>
  requires SignatureScheme<typename Key::Scheme>
auto sign_batch(const Key& key, const Messages& messages, Rng& rng) {
  using Result = decltype(key.sign(*std::ranges::begin(messages), rng));
  const auto count = static_cast<std::size_t>(std::ranges::size(messages));
  std::vector<std::optional<Result>> slots(count);
  const detail::ChildStreams streams(rng);
  detail::parallel_for(count, detail::batch_work(count), [&](std::size_t i) {
    Rng stream = streams[i];
    slots[i].emplace(key.sign(std::ranges::begin(messages)[i], stream));
  });
  std::vector<Result> signatures;
  signatures.reserve(count);
  for (auto& slot : slots)
    if (slot) signatures.push_back(std::move(*slot));
  return signatures;
}

/// One verdict for each message and the signature at its position.
template <class Key, std::ranges::random_access_range Messages,
          std::ranges::random_access_range Signatures>
  requires SignatureScheme<typename Key::Scheme>
[[nodiscard]] std::vector<bool> verify_batch(const Key& key, const Messages& messages,
                                             const Signatures& signatures) {
  const auto count = static_cast<std::size_t>(std::ranges::size(messages));
  if (std::ranges::size(signatures) != count)
    throw ParameterError(detail::concat(std::ranges::size(signatures), " signatures do not suit ",
                                        count, " messages; give one for each"));
  std::vector<char> verdicts(count);  // Threads cannot write to the bits of a vector<bool>.
  detail::parallel_for(count, detail::batch_work(count), [&](std::size_t i) {
    verdicts[i] = key.verify(std::ranges::begin(messages)[i], std::ranges::begin(signatures)[i]);
  });
  return {verdicts.begin(), verdicts.end()};
}

}  // namespace postern
