#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "postern/lattice/hashing.hpp"
#include "postern/lattice/tags.hpp"
#include "postern/pke/facts.hpp"
#include "postern/pke/seeded_noise.hpp"

namespace postern {
namespace detail {

struct SchemeEntry;

// What is asked of a scheme, before a ring is chosen for it.
struct Task {
  const SchemeEntry* entry;
  std::vector<std::string> attributes{};
  OptionValues options{};

  friend bool operator==(const Task&, const Task&) = default;
};

}  // namespace detail

/// The parameters as a scheme sees them. During a search they are a candidate, which may be too
/// small to decrypt.
///
/// A ciphertext's row consists of A and further *blocks*. A block has the d k columns of G, or with
/// tags TagEncoding::blocks() times as many.
class EncryptionSetting {
 public:
  const Ring& ring() const noexcept { return ring_; }
  std::size_t rank() const noexcept { return trapdoor_ ? trapdoor_->rank() : 1; }  ///< d.
  /// These two throw ParameterError in a scheme of one ring, and the second also for NTRU.
  const TrapdoorParams& trapdoor() const;
  const Gadget& gadget() const { return trapdoor().gadget(); }
  const std::vector<std::string>& attributes() const noexcept { return task_.attributes; }
  /// Throws ParameterError unless the scheme's facts list it.
  std::size_t option(std::string_view name) const;

  std::size_t block_cols() const;
  /// Of A and that many blocks.
  std::size_t columns(std::size_t blocks) const {
    return trapdoor().cols() + (blocks == 0 ? 0 : blocks * block_cols());
  }
  /// What encryption adds to each block. CpaScheme::block_noise chose it.
  SeededNoise block_noise() const noexcept { return block_noise_; }

  /// The proofs in the manner of Agrawal, Boneh and Boyen write the blocks as A R, for a short R.
  /// This is a cap on the largest singular value of the R for that many blocks.
  double proof_cap(std::size_t blocks) const;
  /// The least width of noise on those blocks that hides R.
  Stddev hiding_stddev(std::size_t blocks) const;
  /// The least width of a key that hides a trapdoor of that cap, and never under the master's.
  Stddev key_stddev(double cap) const;
  /// The width of dual Regev's decryption noise e' - e x, for an x of width `key` that meets A and
  /// that many blocks. Their noise is block_noise(), unless the scheme has added blocks together.
  /// The bottom of an elliptic x has the trapdoor's bottom_stddev().
  double dual_noise(Stddev key, std::size_t blocks, std::optional<Stddev> on_blocks = {}) const;
  /// Whether q is at least 64 times that width.
  bool tolerates(double noise) const;

  /// A hash that no other scheme, and no Xof, can produce.
  template <class... Fields>
  Xof hash(std::string_view purpose, const Fields&... fields) const {
    Xof xof = domain("user scheme", purpose);
    xof.add(fields...);
    return xof;
  }

  /// @cond Internal
  // Without `stored`, the scheme chooses the noise. Without a trapdoor, it has one ring or one
  // trapdoor. Throws ParameterError if the trapdoor is of a kind that cannot serve it.
  EncryptionSetting(detail::Task task, const std::optional<TrapdoorParams>& trapdoor,
                    std::optional<SeededNoise> stored = {});
  const detail::Task& task(detail::Internal) const noexcept { return task_; }
  const std::optional<TrapdoorParams>& trapdoor(detail::Internal) const noexcept {
    return trapdoor_;
  }
  // What the kit hashes on the scheme's behalf, apart from any purpose of the scheme's own.
  Xof kit_hash(detail::Internal, std::string_view purpose) const {
    return domain("user scheme's kit", purpose);
  }
  const TagEncoding& tags(detail::Internal) const;
  /// @endcond

 private:
  Xof domain(std::string_view user, std::string_view purpose) const;

  detail::Task task_;
  std::optional<TrapdoorParams> trapdoor_;
  Ring ring_;
  std::optional<TagEncoding> tags_;
  SeededNoise block_noise_ = SeededNoise::narrow();
};

}  // namespace postern
