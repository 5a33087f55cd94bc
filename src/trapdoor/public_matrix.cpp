#include "postern/trapdoor/public_matrix.hpp"

#include "postern/lattice/hashing.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/support/detail/lazy.hpp"

namespace postern {

using detail::Internal;
using detail::Seed;

struct PublicMatrix::State {
  State(const PreparedMatrix& entries_in, const TrapdoorParams& params_in,
        const std::optional<Seed>& seed_in)
      : entries(entries_in), params(params_in), seed(seed_in) {}

  PreparedMatrix entries;  // Copies share this state, and the base of one could be assigned to.
  TrapdoorParams params;
  std::optional<Seed> seed;
  detail::Lazy<Fingerprint> fingerprint;
};

PublicMatrix::PublicMatrix(Internal, const TrapdoorParams& params, const std::optional<Seed>& seed,
                           Matrix<> rest)
    : PreparedMatrix(detail::Identity{}, std::move(rest)),
      state_(detail::Handle<State>::make(*this, params, seed)) {}

PublicMatrix::PublicMatrix(Internal, const TrapdoorParams& params, Matrix<> whole)
    : PreparedMatrix(std::move(whole)),
      state_(detail::Handle<State>::make(*this, params, std::nullopt)) {
  detail::require_rows(params, without(detail::Identity{}), "the matrix");
}

const TrapdoorParams& PublicMatrix::params() const noexcept { return state_->params; }
const std::optional<Seed>& PublicMatrix::seed(Internal) const noexcept { return state_->seed; }

const Fingerprint& PublicMatrix::fingerprint() const {
  return state_->fingerprint.get([&] {
    auto hash = detail::Shake256::for_purpose("public digest");
    detail::absorb_params(hash, params());
    hash.field(state_->seed ? std::span<const std::byte>(*state_->seed)
                            : std::span<const std::byte>());
    hash.field(detail::residue_digests(state_->entries.without(detail::Identity{})));
    Fingerprint digest;
    hash.squeeze(digest);
    return digest;
  });
}

bool operator==(const PublicMatrix& a, const PublicMatrix& b) {
  const bool shared = &a.without(detail::Identity{}) == &b.without(detail::Identity{});
  return a.params() == b.params() && (shared || a.matrix() == b.matrix());
}

Matrix<> detail::expand_seed(const TrapdoorParams& params, const Seed& seed) {
  return expand_uniform(params.ring(), params.rank(), params.trapdoor_rows() - params.rank(),
                        Shake256::for_purpose("public matrix").field(seed));
}

}  // namespace postern
