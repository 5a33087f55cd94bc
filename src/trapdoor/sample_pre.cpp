// The bounds of SamplePre, and the checks of its tags.
#include "postern/trapdoor/sample_pre.hpp"

#include <cmath>

#include "postern/lattice/hashing.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/support/error.hpp"
#include "postern/trapdoor/widths.hpp"

namespace postern::detail {

SamplePre::SamplePre(const Handle<TrapdoorSecret>& secret, const SamplerOptions& options)
    : secret_(secret),
      sample_p_(secret, options),
      options_(options),
      bound_(gaussian_bound(sample_p_.stddev())),
      // The dropped digits sum to under twice the largest term, itself under 32 alpha b^(l-1).
      exact_bound_(bound_ + Integer::from_double(64 * secret->a.params().error_stddev())) {
  if (const TrapdoorParams& params = secret->a.params(); is_truncated(params))
    mask_.emplace(params, secret->h.value(), sample_p_.precision());
}

FamilySampler::Settings SamplePre::settings() const noexcept {
  return {sample_p_.stddev(), sample_p_.bottom_stddev(), options_.method, options_.gadget_method,
          sample_p_.precision()};
}

double SamplePre::norm_bound() const {
  const TrapdoorParams& params = secret_->a.params();
  if (secret_->a.cols() == params.cols() && sample_p_.stddev() == params.stddev() &&
      sample_p_.bottom_stddev() == params.bottom_stddev())
    return params.norm_bound();
  const PreimageWidths x{.degree = params.ring().degree(),
                         .rank = params.rank(),
                         .top_rows = secret_->w.top.rows(),
                         .bottom_rows = secret_->w.identity_rows,
                         .top = sample_p_.stddev().value(),
                         .bottom = sample_p_.bottom_stddev().value(),
                         .error = params.error_stddev()};
  return std::sqrt(x.squared_norm_bound());
}

// A and W fix H G. That fixes H only if G has its lowest digit, so otherwise H is hashed too.
SecretBytes<32> SamplePre::secret_digest() const {
  SecretBytes<32> digest = secret_->w.top.digest();
  if (mask_)
    Shake256::for_purpose("tagged trapdoor digest")
        .field(digest.bytes)
        .field(residue_digests(secret_->h.matrix(secret_->a.params())))
        .squeeze(digest.bytes);
  return digest;
}

Handle<FamilySampler> SamplePre::with_options(const SamplerOptions& options) const {
  return Handle<FamilySampler>(std::make_shared<const SamplePre>(secret_, options));
}

FreshTag SamplePre::fresh_tag(const Poly<>& h) const {
  const TrapdoorParams& params = secret_->a.params();
  const Ring& ring = params.ring();
  require_any_target(params, "tags");
  require_same_ring(ring, h.ring());
  if (secret_->w.identity_rows == 0)
    throw ParameterError("a dense trapdoor has no gadget block to retag; tag its parent instead");
  FreshTag tag{&*secret_, divider_.get([&] { return Divider(ring); }).by(h), std::nullopt};
  if (!tag.divide)
    throw ParameterError(concat("the tag has no inverse in the ring (", ring, "); choose another, ",
                                "or take tags from FixedWeightTags, which all have one"));
  if (mask_) tag.mask.emplace(params, &h.matrix(), sample_p_.precision());
  return tag;
}

}  // namespace postern::detail
