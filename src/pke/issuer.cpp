// Delegation through several blocks, refused first if its result would be too large.
#include <utility>

#include "postern/pke/scheme.hpp"
#include "postern/trapdoor/files.hpp"
#include "postern/trapdoor/widths.hpp"

namespace postern {
namespace {

// A child's W has its parent's width, and making it holds the parent too. In: there is a block.
void require_room(const Issuer& issuer, const std::vector<Matrix<>>& blocks) {
  const Trapdoor& first = issuer.trapdoor;
  const TrapdoorParams& params = first.params();
  detail::Shape w{first.public_matrix().cols(), params.trapdoor_cols(), params.ring().degree()};
  double parent_memory = 0;
  double memory = first.is_dense() ? detail::trapdoor_memory(params, w, first.cap()) : 0;
  Stddev width = first.stddev();
  for (const Matrix<>& block : blocks) {
    w.rows += block.cols();
    const double cap = singular_value_cap(w.degree, w.rows, w.cols, width);
    parent_memory = std::exchange(memory, detail::trapdoor_memory(params, w, cap));
    if (&block != &blocks.back()) width = preimage_stddev(params.gadget(), cap);
  }
  const std::size_t level = issuer.label.parts().size() + blocks.size();
  detail::require_memory(memory + parent_memory,
                         detail::concat("a key of level ", level, " that can make others"));
  detail::require_storable_child(params, w.rows, width);
}

}  // namespace

Trapdoor Issuer::delegate(const std::vector<Matrix<>>& blocks, Rng& rng) const {
  if (blocks.empty())
    throw ParameterError("delegating over no blocks would give the trapdoor away; give a block");
  try {
    require_room(*this, blocks);
  } catch (const ParameterError& error) {
    throw detail::DelegationTooLarge(
        detail::concat(error.what(), ", or set may_delegate to false"));
  }
  Trapdoor child = trapdoor;
  for (const Matrix<>& block : blocks) child = postern::delegate(child, block, rng);
  return child;
}

}  // namespace postern
