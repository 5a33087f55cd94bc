// x = p + [T; I] z, where z is a gadget preimage of u - A p, and the perturbation p has the
// covariance s^2 I - alpha^2 [T; I] [T; I]* that makes x spherical.
#include "postern/trapdoor/preimage_sampler.hpp"

#include <cmath>

#include "correlated_sampler.hpp"
#include "postern/lattice/ring_multiplier.hpp"
#include "postern/lattice/ring_tables.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/support/error.hpp"
#include "postern/support/fork.hpp"
#include "postern/support/parallel.hpp"
#include "trapdoor_secret.hpp"

namespace postern {

using detail::concat;
using detail::Grid;

struct detail::SamplerState {
  SamplerState(std::shared_ptr<const TrapdoorSecret> secret_in, const SamplerOptions& options)
      : secret(std::move(secret_in)),
        params(secret->matrix.params()),
        stddev(options.stddev.value_or(params.stddev())),
        bound(gaussian_bound(stddev)) {
    if (stddev < params.stddev())
      throw ParameterError(concat("preimage width ", stddev.value(),
                                  " would leak the trapdoor; choose ",
                                  std::ceil(params.stddev().value() * (1 + 1e-5)), " or more"));
    const double alpha = params.gadget().stddev().value();
    const double bottom_variance = (stddev.value() - alpha) * (stddev.value() + alpha);
    bottom_stddev = Stddev(std::sqrt(bottom_variance));
    centre_scale = -alpha * alpha / bottom_variance;
    // Given the bottom, the top has the covariance s^2 I - T T* / (alpha^-2 - s^-2).
    const Covariance covariance{params.ring().tables().field(), stddev,
                                -centre_scale * stddev.value() * stddev.value(), &secret->gram};
    top = options.method == PerturbationMethod::sample_pz ? make_sample_pz(covariance)
                                                          : make_slot_sampler(covariance);
  }

  void require_target(const Matrix<>& target) const {
    require_same_ring(params.ring(), target.ring());
    if (target.rows() != params.rank())
      throw ParameterError(concat("a target with ", target.rows(), " rows does not suit rank ",
                                  params.rank(), "; give it one row for each row of the matrix"));
  }

  std::shared_ptr<const TrapdoorSecret> secret;
  TrapdoorParams params;
  Stddev stddev;
  Integer bound;  // 15 s, which a coefficient of p or x passes with a probability under 2^-160.
  Stddev bottom_stddev = stddev;
  double centre_scale = 0;
  std::unique_ptr<const CorrelatedSampler> top;
};

struct Perturbation::State {
  std::shared_ptr<const detail::SamplerState> owner;
  Grid value;      // p.
  Matrix<> image;  // A p.
  std::uint64_t fork_depth = detail::fork_depth();
  detail::SecretBytes<32> nonce{};
};

Perturbation::Perturbation(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
Perturbation::Perturbation(Perturbation&&) noexcept = default;
Perturbation& Perturbation::operator=(Perturbation&&) noexcept = default;
Perturbation::~Perturbation() = default;

Perturbation::State& Perturbation::usable() const {
  if (!state_) throw StateError("this perturbation was already used or moved; sample a new one");
  if (state_->fork_depth != detail::fork_depth())
    throw StateError(
        "this perturbation belongs to the parent process; sample a new one after fork");
  return *state_;
}

std::span<const std::byte> Perturbation::nonce() const { return usable().nonce.bytes; }
ShortMatrix Perturbation::reveal() const { return ShortMatrix(usable().value); }

PreimageSampler::PreimageSampler(std::shared_ptr<const detail::TrapdoorSecret> secret,
                                 const SamplerOptions& options)
    : state_(std::make_shared<const detail::SamplerState>(std::move(secret), options)) {}

Stddev PreimageSampler::stddev() const noexcept { return state_->stddev; }

Perturbation PreimageSampler::sample_perturbation(Rng& rng) const {
  const auto& [secret, params, stddev, bound, bottom_stddev, centre_scale, top_sampler] = *state_;
  const std::size_t rank = params.rank();
  const std::size_t bottom_rows = params.columns() - 2 * rank;
  Grid p({params.columns(), 1, params.ring().degree()}, detail::limbs_for(bound));
  const detail::IntegerRows bottom =
      detail::IntegerRows{p.all(), p.shape(), bound}.rows(2 * rank, bottom_rows);
  detail::fill_gaussian(p.rows(2 * rank, bottom_rows), bottom_stddev, rng);

  const ShortMatrix t_bottom = secret->multiplier.multiply(bottom);
  detail::Buffer<double> centres(t_bottom.grid().shape().size());
  detail::to_doubles(t_bottom.grid().all(), centre_scale, centres.data());
  top_sampler->sample(centres, p.rows(0, 2 * rank), rng);

  // A p = [I | U] (top - T bottom) + G bottom, which takes one modular product whatever k is.
  const ShortMatrix gap = ShortMatrix(p.block({}, 2 * rank, 1, p.limbs()), bound) - t_bottom;
  Grid image = detail::reduce_integers(params.ring(), gap.view().rows(0, rank));
  secret->matrix.uniform().accumulate(image, detail::Sign::plus, gap.view().rows(rank, rank));
  params.gadget().add_product(image, bottom);

  auto state = std::make_unique<Perturbation::State>(
      Perturbation::State{state_, std::move(p), {params.ring(), std::move(image)}});
  rng.fill(state->nonce.bytes);
  return Perturbation(std::move(state));
}

ShortMatrix PreimageSampler::sample_preimage(const Matrix<>& target, Perturbation&& perturbation,
                                             Rng& rng) const {
  state_->require_target(target);
  if (target.cols() != 1)
    throw ParameterError(concat("one perturbation cannot serve ", target.cols(),
                                " columns; give it a target of one"));
  if (perturbation.usable().owner != state_)
    throw ParameterError(
        "this perturbation was made by another key or sampler; use it with that one");
  const Perturbation spent = std::move(perturbation);

  const ShortMatrix z = state_->params.gadget().sample_preimage(target - spent.state_->image, rng);
  const ShortMatrix t_z = state_->secret->multiplier.multiply(z.view());
  Grid& x = spent.state_->value;
  detail::add(x.rows(0, t_z.rows()), t_z.grid().all());
  detail::parallel_pieces(z.grid().shape().size(), 65'536,
                          detail::Work{0.3 * static_cast<double>(x.shape().size())},
                          [&](std::size_t first, std::size_t count) {
                            detail::add(x.rows(t_z.rows(), z.rows()).subspan(first, count),
                                        z.grid().all().subspan(first, count));
                          });
  return {std::move(x), state_->bound};
}

ShortMatrix PreimageSampler::sample_preimage(const Matrix<>& target, Rng& rng) const {
  state_->require_target(target);
  if (target.cols() == 1) return sample_preimage(target, sample_perturbation(rng), rng);

  const TrapdoorParams& params = state_->params;
  Grid x({params.columns(), target.cols(), params.ring().degree()},
         detail::limbs_for(state_->bound));
  const detail::ChildStreams streams(rng);
  const detail::Work work{10.0 * static_cast<double>(x.shape().size() + 512 * target.cols())};
  detail::parallel_for(target.cols(), work, [&](std::size_t col) {
    Rng stream = streams[col];
    x.set_block({0, col}, sample_preimage(target.block(0, col, target.rows(), 1), stream).grid());
  });
  return {std::move(x), state_->bound};
}

}  // namespace postern
