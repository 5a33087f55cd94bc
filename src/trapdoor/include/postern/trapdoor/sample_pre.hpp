// SamplePre: one Gaussian preimage under a trapdoor. Programs call it through PreimageSampler.
//
// It is GaussSamp, Algorithm 2 of Gür et al., after Micciancio and Peikert. There W = [e; r; I] and
// H = 1. docs/references.md gives the papers, and docs/notation.md the letters.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "postern/trapdoor/detail/digit_mask.hpp"
#include "postern/trapdoor/detail/family_sampler.hpp"
#include "postern/trapdoor/detail/fresh_tag.hpp"

namespace postern::detail {

// Whether the error of dropped digits joins the preimage.
enum class Preimage : std::uint8_t { exact, approximate };

// The sampler of the gadget family.
class SamplePre final : public FamilySampler {
 public:
  SamplePre(const Handle<TrapdoorSecret>& secret, const SamplerOptions& options);

  // A `tag` takes the place of H.
  ShortMatrix operator()(const Matrix<>& u, Perturbation&& perturbation, Rng& stream, Preimage kind,
                         const FreshTag* tag) const;
  ShortMatrix preimage(const Matrix<>& u, Perturbation&& perturbation, Rng& stream) const override {
    return (*this)(u, std::move(perturbation), stream, Preimage::exact, nullptr);
  }
  // Throws ParameterError unless the trapdoor takes tags, and h is a unit of its ring.
  FreshTag fresh_tag(const Poly<>& h) const;

  const TrapdoorSecret& secret() const noexcept { return *secret_; }
  const PerturbationSampler& sample_p() const noexcept { return sample_p_; }

  const PublicMatrix& matrix() const noexcept override { return secret_->a; }
  Settings settings() const noexcept override;
  double cap() const noexcept override { return secret_->w.top.cap(); }
  bool is_dense() const noexcept override { return secret_->w.identity_rows == 0; }
  double norm_bound() const override;
  const Integer& bound() const noexcept override { return exact_bound_; }
  Handle<FamilySampler> with_options(const SamplerOptions& options) const override;
  SecretBytes<32> secret_digest() const override;

 private:
  Offline draw_offline(Rng& stream) const override { return sample_p_.sample(stream); }  // SampleP

  Handle<TrapdoorSecret> secret_;
  PerturbationSampler sample_p_;
  SamplerOptions options_;
  Integer bound_, exact_bound_;    // On p and x, without and with that error.
  std::optional<DigitMask> mask_;  // Of a truncated gadget, under H.
  Lazy<Divider> divider_;
};

//   p <- SampleP(W, s)               with the covariance s^2 I - alpha^2 W W*
//   z <- SampleG(H^-1 (u - A p))     of width alpha
//   x  = p + W z                     spherical of width s, with A x = u
//
// Departure: both samplers get alpha = (b + 1) eta, where the paper gives them 2 sigma and sigma.
// An elliptic x (Jeudy and Sanders) differs in SampleP alone, where the rows beside the I of
// W = [T; I] get a narrower s.
// The first line needs no target, so it has already given the perturbation.
//
// Where digits are dropped, W meets only the high ones, and H (z_0 + b z_1 + ...) is left over. A
// starts with I, so that can join the first rows of x. In a truncated gadget, a mask joins it
// there.
inline ShortMatrix SamplePre::operator()(const Matrix<>& u, Perturbation&& perturbation,
                                         Rng& stream, Preimage kind, const FreshTag* tag) const {
  const TruncatedGadget g(secret_->a.params());
  // H^-1 A p needs no target either, so it was computed with p.
  auto [p, h_inverse_a_p] = std::get<PerturbationSampler::Parts>(spend(std::move(perturbation)));
  const auto sample_g = [&](const Matrix<>& target) {
    const Matrix<> v = tag == nullptr ? secret_->h.inverse_times(target) - h_inverse_a_p
                                      : tag->gadget_target(target, p, h_inverse_a_p);
    return g.sample_preimage(v, stream, options_.gadget_method, sample_p_.precision());
  };

  const std::optional<DigitMask>& mask = tag == nullptr ? mask_ : tag->mask;
  const std::optional<ShortMatrix> m = mask ? std::optional(mask->sample(stream)) : std::nullopt;
  auto [z, low] = m ? sample_g(u - *m) : sample_g(u);
  // x = p + W z. Since W z = x - p, it keeps to twice their bound.
  ShortMatrix x = secret_->w.multiply_add(z, std::move(p), 2 * bound_);
  if (!low || kind == Preimage::approximate) return with_bound(std::move(x), bound_);

  if (mask && m) low = *m + mask->tag_times(std::move(*low));
  x.add_block(0, 0, *low);
  return with_bound(std::move(x), exact_bound_);
}

}  // namespace postern::detail
