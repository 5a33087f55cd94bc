// Delegation through several blocks, refused first if its result would be too large.
#include <utility>

#include "postern/pke/scheme.hpp"
#include "postern/trapdoor/files.hpp"
#include "postern/trapdoor/widths.hpp"

namespace postern {
namespace {

// A child's W has its parent's width, and making it holds the parent too.
void require_room(const Trapdoor& issuer, std::size_t level, const std::vector<Matrix<>>& blocks) {
  const TrapdoorParams& params = issuer.params();
  detail::Shape w{issuer.public_matrix().cols(), params.trapdoor_cols(), params.ring().degree()};
  double held = issuer.is_dense() ? detail::trapdoor_memory(params, w, issuer.cap()) : 0;
  Stddev width = issuer.stddev();
  for (const Matrix<>& block : blocks) {
    w.rows += block.cols();
    const double cap = singular_value_cap(w.degree, w.rows, w.cols, width);
    const double memory = detail::trapdoor_memory(params, w, cap);
    detail::require_memory(memory + std::exchange(held, memory),
                           detail::concat("a key of level ", ++level, " that can make others"));
    if (&block == &blocks.back()) return detail::require_storable_child(params, w.rows, width);
    width = preimage_stddev(params.gadget(), cap);
  }
}

}  // namespace

Trapdoor Issuer::delegate(const std::vector<Matrix<>>& blocks, Rng& rng) const {
  if (blocks.empty())
    throw ParameterError("delegating over no blocks would give the trapdoor away; give a block");
  try {
    require_room(trapdoor, label.parts().size(), blocks);
  } catch (const ParameterError& error) {
    throw detail::DelegationTooLarge(
        detail::concat(error.what(), ", or set may_delegate to false"));
  }
  Trapdoor child = trapdoor;
  for (const Matrix<>& block : blocks) child = postern::delegate(child, block, rng);
  return child;
}

}  // namespace postern
