#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <string_view>
#include <variant>

#include "postern/support/detail/lazy.hpp"
#include "postern/trapdoor/perturbation.hpp"

namespace postern::detail {

// What the families of trapdoors share, and all that a hash-and-sign scheme asks of one: a matrix
// A = [I | ...], widths, an offline step, and a short x with A x = u. One object serves one
// trapdoor under one choice of options, and lives in a Handle.
class FamilySampler : public std::enable_shared_from_this<FamilySampler> {
 public:
  struct Settings {
    Stddev stddev, bottom_stddev;
    PerturbationMethod method;
    GadgetMethod gadget_method;
    Precision precision;
  };

  FamilySampler() = default;
  FamilySampler(const FamilySampler&) = delete;
  FamilySampler& operator=(const FamilySampler&) = delete;
  virtual ~FamilySampler() = default;

  virtual const PublicMatrix& matrix() const noexcept = 0;
  virtual Settings settings() const noexcept = 0;
  virtual double cap() const noexcept = 0;
  virtual bool is_dense() const noexcept { return false; }
  virtual double norm_bound() const = 0;
  // A coefficient of x passes this with a probability under 2^-160.
  virtual const Integer& bound() const noexcept = 0;
  virtual Handle<FamilySampler> with_options(const SamplerOptions& options) const = 0;

  // These draw from `stream` as it is, so it must never recur for another target.
  Perturbation perturb(Rng& stream) const;
  virtual ShortMatrix preimage(const Matrix<>& u, Perturbation&& perturbation,
                               Rng& stream) const = 0;
  // Such a stream. It follows `rng`, the secret and the settings, and the inputs.
  Rng stream_for(Rng& rng, std::initializer_list<std::reference_wrapper<const Matrix<>>> inputs,
                 std::string_view purpose = "preimage") const;
  // Two samplers that differ in a setting must never share a stream.
  void absorb_settings(Shake256& hash) const;
  // Of all the trapdoor that its matrix and the settings leave open, and as secret.
  virtual SecretBytes<32> secret_digest() const = 0;
  // Adds the system's entropy to `rng`, and gives the perturbation a nonce.
  Perturbation perturb_offline(Rng& rng) const;

  // What a Perturbation holds: a gadget's p, or the noise of an NTRU sampler.
  using Offline = std::variant<PerturbationSampler::Parts, Buffer<double>>;

 protected:
  virtual Offline draw_offline(Rng& stream) const = 0;
  // Throws, and leaves the perturbation as it was, unless it is this sampler's and unspent.
  Offline spend(Perturbation&& perturbation) const;

 private:
  Lazy<SecretBytes<32>> stream_key_;
};

}  // namespace postern::detail
