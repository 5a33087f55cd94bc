// The widths here decide samples and stored noise, so they are compiled under the library's flags.
#include "postern/pke/setting.hpp"

#include <algorithm>
#include <cmath>

#include "carrier.hpp"
#include "postern/pke/detail/registry.hpp"
#include "postern/pke/search.hpp"
#include "postern/trapdoor/widths.hpp"

namespace postern {

namespace {

using detail::concat;

// Tags, delegation and SampleLeft need a gadget, and their proofs one width. A receiver's own
// setup has no use for any other kind.
bool needs_only_preimages(const EncryptionSetting& setting) {
  const detail::SchemeEntry& entry = detail::entry_of(setting);
  return entry.facts.keys != KeySource::receiver && !entry.facts.tags && !entry.facts.delegates &&
         entry.scheme->blocks(setting) == 0 &&
         entry.scheme->widest_row(setting) <= setting.columns(0);
}

void require_served(const EncryptionSetting& setting) {
  const detail::SchemeEntry& entry = detail::entry_of(setting);
  const TrapdoorParams& trapdoor = setting.trapdoor();
  if (entry.trapdoor && trapdoor != *entry.trapdoor)
    throw ParameterError(concat(entry.facts.name, " has one trapdoor, and this is another; leave ",
                                "it out, or choose another scheme"));
  const bool ntru = detail::is_ntru(trapdoor);
  if ((ntru || trapdoor.is_elliptic()) && !needs_only_preimages(setting))
    throw ParameterError(concat("this scheme needs more than preimages under A, so ",
                                ntru ? "an NTRU" : "an elliptic", " trapdoor cannot serve it; ",
                                "choose the gadget family, with one width"));
}

}  // namespace

EncryptionSetting::EncryptionSetting(detail::Task task,
                                     const std::optional<TrapdoorParams>& trapdoor,
                                     std::optional<SeededNoise> stored)
    : task_(std::move(task)),
      trapdoor_(trapdoor ? trapdoor : task_.entry->trapdoor),
      ring_(trapdoor_ ? trapdoor_->ring() : task_.entry->ring.value()) {
  if (trapdoor_) require_served(*this);
  detail::require_carrier_ring(task_.entry->facts, ring_);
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

// The error of dropped digits widens the first d polynomials of x.
double EncryptionSetting::dual_noise(Stddev key, std::size_t blocks,
                                     std::optional<Stddev> on_blocks) const {
  const double narrow = SeededNoise::narrow().stddev().value();
  const double block = on_blocks.value_or(block_noise_.stddev()).value();
  const std::size_t bottom_rows = trapdoor().is_elliptic() ? trapdoor().trapdoor_cols() : 0;
  const double row = std::hypot(narrow * std::sqrt(columns(0) - bottom_rows),
                                block * std::sqrt(columns(blocks) - columns(0)));
  const double top =
      std::hypot(key.value() * row, narrow * trapdoor().error_stddev() * std::sqrt(rank()));
  const double coefficient =
      std::hypot(top, narrow * trapdoor().bottom_stddev().value() * std::sqrt(bottom_rows));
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
