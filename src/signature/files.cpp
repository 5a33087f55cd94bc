#include "postern/signature/files.hpp"

#include "postern/lattice/blocks.hpp"

namespace postern::detail {
namespace {

// Those that a signature holds.
std::size_t top_rows(const TrapdoorParams& params) {
  return params.trapdoor_rows() - params.rank();
}

}  // namespace

void Codec<VerifyingKey>::write(FieldWriter& out, const VerifyingKey& key) {
  write_key_matrix(out, key.public_matrix());
}

VerifyingKey Codec<VerifyingKey>::read(FieldReader& in, std::string_view scheme) {
  return VerifyingKey(read_key_matrix(in, scheme));
}

void Codec<SigningKey>::write(FieldWriter& out, const SigningKey& key) {
  write_key_trapdoor(out, key.trapdoor(kInternal));
  out.bytes("signing_secret", key.secret(kInternal).bytes);
}

SigningKey Codec<SigningKey>::read(FieldReader& in, std::string_view scheme) {
  const Trapdoor trapdoor = read_key_trapdoor(in, scheme);
  SecretBytes<32> secret;
  in.bytes("signing_secret", secret.bytes);
  return {kInternal, trapdoor, secret};
}

void Codec<Signature>::write(FieldWriter& out, const Signature& signature) {
  Codec<TrapdoorParams>::write(out, signature.params());
  out.bytes("salt", signature.salt());
  const TrapdoorParams& params = signature.params();
  if (!params.is_elliptic()) return write_shorts(out, "tail", signature.tail());
  // Each block has a code for its own width.
  write_shorts(out, "top", signature.tail().row_range(0, top_rows(params)));
  write_shorts(out, "bottom", signature.tail().row_range(top_rows(params), params.trapdoor_cols()));
}

// The parameters only give the shape here. A verifier compares them with its key's, and uses those.
Signature Codec<Signature>::read(FieldReader& in, std::string_view scheme) {
  const TrapdoorParams params = Codec<TrapdoorParams>::read(in, scheme);
  Signature::Salt salt;
  in.bytes("salt", salt);
  const auto read_rows = [&](std::string_view name, std::size_t rows) {
    return read_shorts(in, name, {rows, 1, params.ring().degree()});
  };
  if (!params.is_elliptic())
    return {params, salt, read_rows("tail", params.cols() - params.rank())};
  const ShortMatrix top = read_rows("top", top_rows(params));
  return {params, salt, above(top, read_rows("bottom", params.trapdoor_cols()))};
}

}  // namespace postern::detail
