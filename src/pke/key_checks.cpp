// What a key must meet, both when it is made and when it is loaded.
#include "kit.hpp"

namespace postern::detail {
namespace {

// A = [I | ...], so a key may leave out its first d rows, which the equation then gives.
bool solves_equation(const PublicParts& key, const KeyMaterial& secret) {
  const CpaScheme& scheme = scheme_of(key.setting());
  const Matrix<> row = row_for(key, secret.label);
  const Matrix<> target = scheme.target_for(key, secret.label);
  const ShortMatrix& x = secret.x;
  if (x.rows() + row.rows() != row.cols() || x.cols() != target.cols())
    return scheme.CpaScheme::fits(key, secret);
  return !is_too_long((target - row.col_range(row.rows(), x.rows()) * x).centred(), key.ring());
}

}  // namespace

bool is_too_long(const ShortMatrix& x, const Ring& ring) {
  const Integer longest = ring.modulus() / 16;
  for (std::size_t col = 0; col < x.cols(); ++col)
    if (x.col_range(col, 1).squared_norm_exceeds(longest * longest)) return true;
  return false;
}

Matrix<> row_for(const PublicParts& key, const Label& label) {
  std::vector<Matrix<>> row = scheme_of(key.setting()).blocks_for(key, label);
  row.insert(row.begin(), key.matrix());
  return beside(row);
}

// One for A alone would be the master's.
bool is_trapdoor_of(const PublicParts& key, const Label& label, const Trapdoor& trapdoor) {
  const PublicMatrix& row = trapdoor.public_matrix();
  return trapdoor.params() == key.setting().trapdoor() && row.cols() > key.matrix().cols() &&
         row.matrix() == row_for(key, label);
}

void require_sound(const DecryptionKey& key) {
  const EncryptionParams& params = key.params();
  const CpaScheme& scheme = scheme_of(params);
  const PublicParts& parts = key.encryption_key().parts(kInternal);
  const KeyMaterial& secret = key.material(kInternal);
  const auto require = [&](bool holds, std::string_view fault) {
    if (holds) return;
    const bool labelled = secret.label.kind() != Label::Kind::none;
    throw ParameterError(concat(params.name(), " made a faulty key",
                                labelled ? " for " + describe_label(secret.label) : "", ": ",
                                fault));
  };
  key_label(params, secret.label);
  require(!is_too_long(secret.x, params.ring()),
          "a column of x is longer than q / 16; check the scheme's `noise`");
  require(scheme.fits(parts, secret),
          "its `fits` refuses it; make that, `blocks_for` and `target_for` agree with the key");
  require(!key.can_delegate() || is_trapdoor_of(parts, secret.label, key.trapdoor(kInternal)),
          "its trapdoor is not for [A | blocks_for]; take it from Issuer::delegate");
  require(params.facts().keys != KeySource::store || solves_equation(parts, secret),
          "it does not solve [A | blocks_for] x = target_for, by which the store knows it; state "
          "its equation in those two");
}

// The library's tests vouch for its own schemes, which therefore skip the cost.
DecryptionKey checked(const DecryptionKey& key) {
  if (!is_built_in(key.params())) require_sound(key);
  return key;
}

}  // namespace postern::detail
