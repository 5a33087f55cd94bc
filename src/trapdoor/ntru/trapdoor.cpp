// An NTRU key and its sampler, behind the interface that the families share.
#include <vector>

#include "ntru/sampler.hpp"
#include "postern/lattice/blocks.hpp"
#include "postern/support/error.hpp"
#include "postern/trapdoor/detail/ntru.hpp"

namespace postern::detail {
namespace {

struct Key {
  PublicMatrix a;
  NtruBasis basis;
  SecretBytes<32> digest;
};

// Many bases have one h, such as its negation, and under each the same noise gives another
// preimage.
SecretBytes<32> digest_of(const NtruBasis& basis) {
  std::vector<std::int64_t> all = above(basis.f, basis.g, basis.big_f).to_int64();
  SecretBytes<32> digest;
  digest.bytes = sha256(std::as_bytes(std::span(all)));
  wipe(all.data(), std::span(all).size_bytes());
  return digest;
}

FamilySampler::Settings checked_settings(const TrapdoorParams& params,
                                         const SamplerOptions& options) {
  if (options.elliptic || options.bottom_stddev) require_gadget(params, "preimages of two widths");
  if (options.method == PerturbationMethod::cholesky) require_gadget(params, "the cholesky method");
  if (options.gadget_method != SamplerOptions().gadget_method)
    require_gadget(params, "a G-sampler");
  const Stddev stddev = checked_width(options.stddev, params.stddev());
  return {stddev, stddev, options.method, options.gadget_method,
          options.precision.value_or(default_precision(params))};
}

class NtruFamily final : public FamilySampler {
 public:
  NtruFamily(const Handle<Key>& key, const SamplerOptions& options)
      : key_(key),
        settings_(checked_settings(key->a.params(), options)),
        bound_(gaussian_bound(settings_.stddev)) {
    const auto make = [&](const auto& maker) {
      return maker(key->a.ring(), key->basis, settings_.stddev, settings_.precision);
    };
    if (settings_.method == PerturbationMethod::slots) sampler_ = make(make_ntru_slot_sampler);
    if (sampler_) return;
    // The tree asks less of a key, and gives the same distribution.
    settings_.method = PerturbationMethod::sample_pz;
    sampler_ = make(make_ntru_tree_sampler);
    if (!sampler_)
      throw ParameterError(concat("the NTRU basis is too long for preimages of width ",
                                  settings_.stddev.value(),
                                  ", which would leak it; use a key that was made for this set"));
  }

  const NtruBasis& basis() const noexcept { return key_->basis; }

  const PublicMatrix& matrix() const noexcept override { return key_->a; }
  Settings settings() const noexcept override { return settings_; }
  double cap() const noexcept override { return key_->a.params().trapdoor_cap(); }
  const Integer& bound() const noexcept override { return bound_; }
  SecretBytes<32> secret_digest() const override { return key_->digest; }
  double norm_bound() const override {
    const TrapdoorParams& params = key_->a.params();
    return params.norm_bound() * (settings_.stddev.value() / params.stddev().value());
  }
  Handle<FamilySampler> with_options(const SamplerOptions& options) const override {
    return Handle<FamilySampler>(std::make_shared<const NtruFamily>(key_, options));
  }
  ShortMatrix preimage(const Matrix<>& u, Perturbation&& perturbation,
                       Rng& /*stream*/) const override {
    return sampler_->preimage(u, std::get<Buffer<double>>(spend(std::move(perturbation))));
  }

 private:
  Offline draw_offline(Rng& stream) const override { return sampler_->draw_noise(stream); }

  Handle<Key> key_;
  Settings settings_;
  Integer bound_;
  std::unique_ptr<const NtruSampler> sampler_;
};

Trapdoor trapdoor_of(const TrapdoorParams& params, NtruKey key) {
  const SecretBytes<32> digest = digest_of(key.basis);
  const auto whole =
      Handle<Key>::make(Key{ntru_matrix(params, key.h.matrix()), std::move(key.basis), digest});
  return {kInternal, PreimageSampler(Handle<FamilySampler>(
                         std::make_shared<const NtruFamily>(whole, SamplerOptions())))};
}

const NtruBasis& basis_of(const Trapdoor& trapdoor) {
  return dynamic_cast<const NtruFamily&>(family_of(trapdoor.sampler())).basis();
}

}  // namespace

PublicMatrix ntru_matrix(const TrapdoorParams& params, const Matrix<>& h) {
  return {kInternal, params, std::nullopt, h};
}

Trapdoor generate_ntru_trapdoor(const TrapdoorParams& params, Rng& stream) {
  return trapdoor_of(params, draw_ntru_key(params.ring(), params.trapdoor_cap(), stream));
}

Trapdoor rebuild_ntru_trapdoor(const TrapdoorParams& params, ShortMatrix f, ShortMatrix g,
                               ShortMatrix big_f) {
  NtruKey key = ntru_key_of(params.ring(), std::move(f), std::move(g), std::move(big_f));
  // Falcon's own keys are short only on average over the slots. For them the tree's leaves decide.
  if (!is_falcon(params) &&
      !is_good(key.basis.f, key.basis.g, params.ring(), params.trapdoor_cap()))
    throw ParameterError(concat("the NTRU basis passes the cap ", params.trapdoor_cap(),
                                " in some slot, so preimages would leak it; use a key that was ",
                                "made for these parameters, or a larger trapdoor_cap"));
  return trapdoor_of(params, std::move(key));
}

Trapdoor import_ntru_trapdoor(const TrapdoorParams& params, const Matrix<>& matrix,
                              const ShortMatrix& basis) {
  require_rows(params, matrix, "the matrix");
  if (shape_of(basis) != Shape{2, 2, params.ring().degree()})
    throw ParameterError(concat("a trapdoor of ", shape_of(basis), " is no NTRU basis of degree ",
                                params.ring().degree(), "; give [g, G; -f, -F]"));
  Trapdoor trapdoor =
      rebuild_ntru_trapdoor(params, -basis.entry(1, 0), basis.entry(0, 0), -basis.entry(1, 1));
  if (basis.entry(0, 1) != basis_of(trapdoor).big_g)
    throw ParameterError("the NTRU basis does not solve f G - g F = q; give [g, G; -f, -F]");
  if (matrix != trapdoor.public_matrix().matrix())
    throw ParameterError("the basis does not belong to this matrix; give [1, h] with h = g / f");
  return trapdoor;
}

NtruSecret ntru_secret_of(const Trapdoor& trapdoor) {
  const NtruBasis& basis = basis_of(trapdoor);
  return {basis.f, basis.g, basis.big_f};
}

ShortMatrix ntru_basis_of(const Trapdoor& trapdoor) {
  const auto& [f, g, big_f, big_g] = basis_of(trapdoor);
  return above(beside(g, big_g), -beside(f, big_f));
}

}  // namespace postern::detail
