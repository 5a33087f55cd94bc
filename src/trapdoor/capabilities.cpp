// What each kind of trapdoor refuses.
#include "postern/support/error.hpp"
#include "postern/trapdoor/params.hpp"

namespace postern::detail {

void require_rows(const TrapdoorParams& params, const Matrix<>& matrix, std::string_view role) {
  require_same_ring(params.ring(), matrix.ring());
  if (matrix.rows() != params.rank())
    throw ParameterError(concat(role, " has ", matrix.rows(), " rows, which does not suit rank ",
                                params.rank(), "; make the two agree"));
}

void require_gadget(const TrapdoorParams& params, std::string_view operation) {
  if (is_ntru(params))
    throw ParameterError(concat("an NTRU trapdoor cannot serve ", operation,
                                "; choose the gadget family, as in gpv-128"));
}

void require_any_target(const TrapdoorParams& params, std::string_view operation) {
  if (is_approximate(params))
    throw ParameterError(
        concat("a trapdoor that drops ", params.dropped_digits(), " digits cannot serve ",
               operation, "; it takes a UniformTarget alone, so choose an exact one, or make ",
               "its parameters elliptic, for a truncated gadget"));
}

void require_exact(const TrapdoorParams& params, std::string_view operation) {
  require_gadget(params, operation);
  if (params.dropped_digits() != 0)
    throw ParameterError(concat("a trapdoor that drops ", params.dropped_digits(),
                                " digits cannot serve ", operation,
                                "; choose an exact one, which drops none, as in gpv-128"));
}

void require_one_width(const TrapdoorParams& params, std::string_view operation) {
  require_exact(params, operation);
  if (params.is_elliptic())
    throw ParameterError(concat("elliptic parameters cannot serve ", operation,
                                "; choose ones with a single width, as in gpv-128"));
}

}  // namespace postern::detail
