#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <optional>
#include <utility>

#include "postern/trapdoor/preimage_sampler.hpp"

namespace postern {

/// Offline perturbations for any number of threads, each handed out exactly once. A forked child
/// finds the pool empty, and may fill it again.
class PerturbationPool {
 public:
  /// `source` is a Trapdoor, a PreimageSampler or a SigningKey.
  template <class Source>
    requires requires(const Source& source, Rng& rng) { source.sample_perturbation(rng); }
  explicit PerturbationPool(const Source& source)
      : sample_([source](Rng& rng) { return source.sample_perturbation(rng); }),
        bytes_each_(
            8 * static_cast<double>(source.params().cols() * source.params().ring().degree())) {}
  PerturbationPool(const PerturbationPool&) = delete;
  PerturbationPool& operator=(const PerturbationPool&) = delete;
  ~PerturbationPool();

  /// Adds `count` more, sampled on all threads.
  void fill(std::size_t count, Rng& rng);
  std::size_t size() const;
  /// The oldest, if there is one.
  std::optional<Perturbation> try_take();
  /// The oldest, or a new one if the pool is empty.
  Perturbation take(Rng& rng);

 private:
  struct Stock;
  Stock& stock() const;

  std::function<Perturbation(Rng&)> sample_;
  double bytes_each_;  // At least.
  mutable std::atomic<Stock*> stock_{nullptr};
};

}  // namespace postern
