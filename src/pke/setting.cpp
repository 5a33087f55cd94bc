// The widths here decide samples and stored noise, so they are compiled under the library's flags.
#include "postern/pke/setting.hpp"

#include <algorithm>
#include <cmath>

#include "postern/pke/detail/registry.hpp"
#include "postern/pke/search.hpp"
#include "postern/trapdoor/widths.hpp"

namespace postern {

using detail::concat;

EncryptionSetting::EncryptionSetting(detail::Task task, std::optional<TrapdoorParams> trapdoor,
                                     std::optional<SeededNoise> stored)
    : task_(std::move(task)),
      trapdoor_(std::move(trapdoor)),
      ring_(trapdoor_ ? trapdoor_->ring() : task_.entry->ring.value()) {
  if (task_.entry->facts.tags) tags_.emplace(ring_, rank());
  block_noise_ = stored ? *stored : task_.entry->scheme->block_noise(*this);
}

const TrapdoorParams& EncryptionSetting::trapdoor() const {
  if (!trapdoor_)
    throw ParameterError(concat(task_.entry->facts.name, " has one ring, and so no gadget and no ",
                                "A; leave out `ring` in its facts, or give it a `widest_row`"));
  return *trapdoor_;
}

const TagEncoding& EncryptionSetting::tags(detail::Internal) const {
  if (!tags_)
    throw ParameterError(concat(task_.entry->facts.name, " has no tags; set `tags` in its facts"));
  return *tags_;
}

std::size_t EncryptionSetting::option(std::string_view name) const {
  const auto found = task_.options.find(name);
  if (found == task_.options.end())
    throw ParameterError(concat(task_.entry->facts.name, " has no option ", detail::quote(name),
                                "; list it in its facts"));
  return found->second;
}

std::size_t EncryptionSetting::block_cols() const {
  return (tags_ ? tags_->blocks() : 1) * rank() * gadget().digits();
}

double EncryptionSetting::proof_cap(std::size_t blocks) const {
  return singular_value_cap(ring_.degree(), trapdoor().trapdoor_rows(), blocks * block_cols(),
                            Stddev::smoothing());
}

Stddev EncryptionSetting::hiding_stddev(std::size_t blocks) const {
  return Stddev(SeededNoise::narrow().stddev().value() * proof_cap(blocks));
}

Stddev EncryptionSetting::key_stddev(double cap) const {
  return std::max(preimage_stddev(gadget(), cap), trapdoor().stddev());
}

// An approximate trapdoor's error widens the first d polynomials of x.
double EncryptionSetting::dual_noise(Stddev key, std::size_t blocks,
                                     std::optional<Stddev> on_blocks) const {
  const double narrow = SeededNoise::narrow().stddev().value();
  const double block = on_blocks.value_or(block_noise_.stddev()).value();
  const double row =
      std::hypot(narrow * std::sqrt(columns(0)), block * std::sqrt(blocks * block_cols()));
  const double coefficient =
      std::hypot(key.value() * row, narrow * trapdoor().error_stddev() * std::sqrt(rank()));
  return std::hypot(narrow, std::sqrt(ring_.degree()) * coefficient);
}

bool EncryptionSetting::tolerates(double noise) const { return detail::tolerates(ring_, noise); }

// Stored keys rest on the purposes of the built-in schemes, which are the library's own.
Xof EncryptionSetting::domain(std::string_view user, std::string_view purpose) const {
  const detail::SchemeEntry& entry = *task_.entry;
  return entry.built_in ? detail::library_xof(purpose)
                        : detail::library_xof(user, entry.facts.name, purpose);
}

}  // namespace postern
