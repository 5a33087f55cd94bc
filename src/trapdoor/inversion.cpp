#include "postern/trapdoor/inversion.hpp"

#include "postern/support/error.hpp"
#include "trapdoor_secret.hpp"

namespace postern {

std::optional<LweSolution> invert_lwe(const Trapdoor& trapdoor, const Matrix<>& samples,
                                      const Integer& error_bound) {
  const PublicMatrix& matrix = trapdoor.public_matrix();
  const Gadget& gadget = matrix.params().gadget();
  detail::require_exact(matrix.params(), "inversion");
  detail::require_same_ring(matrix.ring(), samples.ring());
  if (samples.cols() != matrix.cols())
    throw ParameterError(detail::concat("samples of ", samples.cols(),
                                        " columns do not suit a matrix of ", matrix.cols(),
                                        "; give one for each of its columns"));
  // A larger bound would let wrong secrets through.
  if (error_bound < 0 || error_bound > gadget.decoding_radius())
    throw ParameterError(
        detail::concat("an error of ", error_bound, " is too large to invert; the limit is ",
                       gadget.decoding_radius(), ", so raise q or lower the base"));

  // samples W = w H G + e W.
  const auto& [ignored, basis, tag] = trapdoor.secret(detail::kInternal);
  Matrix<> noisy = samples.block(0, 0, samples.rows(), basis->top.rows()) * basis->top;
  if (basis->bottom != 0)
    noisy += samples.block(0, basis->top.rows(), samples.rows(), basis->bottom);
  Matrix<Form::ntt> secret = to_ntt(gadget.decode(noisy));
  if (tag) secret = secret * tag->inverse;

  ShortMatrix error = (samples - to_coeff(secret * to_ntt(matrix.matrix()))).centred();
  if (error.infinity_norm() > error_bound) return std::nullopt;
  return LweSolution{to_coeff(std::move(secret)), std::move(error)};
}

}  // namespace postern
