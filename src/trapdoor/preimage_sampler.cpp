// Each call checks its target, makes a stream that no replay can harm, and runs the family's
// sampler.
#include "postern/trapdoor/preimage_sampler.hpp"

#include "postern/support/error.hpp"
#include "postern/support/parallel.hpp"

namespace postern {
namespace {

using detail::FamilySampler;
using detail::kInternal;
using detail::Preimage;
using detail::sample_pre_of;
using detail::SamplePre;

const Matrix<>& checked(const TrapdoorParams& params, const Target& target) {
  detail::require_rows(params, target.matrix(kInternal), "the target");
  if (!target.is_uniform(kInternal)) detail::require_any_target(params, "chosen targets");
  return target.matrix(kInternal);
}

// These two take solve(u, perturbation, stream), for a u of one column.
auto untagged(const FamilySampler& family) {
  return [&family](const Matrix<>& u, Perturbation&& perturbation, Rng& stream) {
    return family.preimage(u, std::move(perturbation), stream);
  };
}

auto tagged(const SamplePre& sample_pre, const Poly<>& h) {
  return [&sample_pre, tag = sample_pre.fresh_tag(h)](const Matrix<>& u,
                                                      Perturbation&& perturbation, Rng& stream) {
    return sample_pre(u, std::move(perturbation), stream, Preimage::exact, &tag);
  };
}

ShortMatrix sample_columns(const FamilySampler& family, const Matrix<>& u, const auto& solve,
                           Rng& keyed) {
  if (u.cols() == 1) return solve(u, family.perturb(keyed), keyed);

  const detail::ChildStreams streams(keyed);
  const detail::Shape shape{family.matrix().cols(), u.cols(), u.ring().degree()};
  const detail::Work work{10.0 * static_cast<double>(shape.size() + 512 * u.cols())};
  return detail::gather_columns(shape, family.bound(), work, [&](std::size_t col) {
    Rng stream = streams[col];
    return solve(u.col_range(col, 1), family.perturb(stream), stream);
  });
}

ShortMatrix sample_online(const Matrix<>& u, const auto& solve, Perturbation&& perturbation,
                          Rng& rng) {
  // Under one stream z would have a mean, and so would W z.
  detail::SecretBytes<32> fresh;
  rng.fill(fresh.bytes);
  Rng stream = detail::rng_from_hash(detail::Shake256::for_purpose("online preimage")
                                         .field(perturbation.nonce(kInternal))
                                         .field(fresh.bytes));
  if (u.cols() != 1)
    throw ParameterError(detail::concat("one perturbation cannot serve ", u.cols(),
                                        " columns; give it a target of one"));
  return solve(u, std::move(perturbation), stream);
}

}  // namespace

const SamplePre& detail::sample_pre_of(const PreimageSampler& sampler, std::string_view operation) {
  require_gadget(sampler.params(), operation);
  return dynamic_cast<const SamplePre&>(family_of(sampler));
}

ShortMatrix PreimageSampler::sample_preimage(Target target, Rng& rng) const {
  const Matrix<>& u = checked(params(), target);
  Rng keyed = family_->stream_for(rng, {u});
  return sample_columns(*family_, u, untagged(*family_), keyed);
}

ShortMatrix PreimageSampler::sample_preimage(Target target, Perturbation&& perturbation,
                                             Rng& rng) const {
  return sample_online(checked(params(), target), untagged(*family_), std::move(perturbation), rng);
}

ShortMatrix PreimageSampler::sample_preimage(Target target, const Poly<>& tag, Rng& rng) const {
  const auto solve = tagged(sample_pre_of(*this, "tags"), tag);
  const Matrix<>& u = checked(params(), target);
  // A purpose of its own, since sample_left hashes two matrices as well.
  Rng keyed = family_->stream_for(rng, {u, tag.matrix()}, "tagged preimage");
  return sample_columns(*family_, u, solve, keyed);
}

ShortMatrix PreimageSampler::sample_preimage(Target target, const Poly<>& tag,
                                             Perturbation&& perturbation, Rng& rng) const {
  const auto solve = tagged(sample_pre_of(*this, "tags"), tag);
  return sample_online(checked(params(), target), solve, std::move(perturbation), rng);
}

ShortMatrix PreimageSampler::sample_approximate(const UniformTarget& target, Rng& rng) const {
  if (params().dropped_digits() == 0) return sample_preimage(target, rng);
  const Matrix<>& u = checked(params(), target);
  Rng stream = family_->stream_for(rng, {u});
  return sample_pre_of(*this, "dropped digits")(u, family_->perturb(stream), stream,
                                                Preimage::approximate, nullptr);
}

}  // namespace postern
