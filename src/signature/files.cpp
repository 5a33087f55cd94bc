#include "postern/signature/files.hpp"

namespace postern::detail {

void Codec<VerifyingKey>::write(FieldWriter& out, const VerifyingKey& key) {
  write_seeded_matrix(out, key.public_matrix());
}

VerifyingKey Codec<VerifyingKey>::read(FieldReader& in, std::string_view scheme) {
  return VerifyingKey(read_seeded_matrix(in, scheme));
}

void Codec<SigningKey>::write(FieldWriter& out, const SigningKey& key) {
  write_seeded_trapdoor(out, key.trapdoor(kInternal));
  out.bytes("signing_secret", key.secret(kInternal).bytes);
}

SigningKey Codec<SigningKey>::read(FieldReader& in, std::string_view scheme) {
  const Trapdoor trapdoor = read_seeded_trapdoor(in, scheme);
  SecretBytes<32> secret;
  in.bytes("signing_secret", secret.bytes);
  return {kInternal, trapdoor, secret};
}

void Codec<Signature>::write(FieldWriter& out, const Signature& signature) {
  Codec<TrapdoorParams>::write(out, signature.params());
  out.bytes("salt", signature.salt());
  write_shorts(out, "tail", signature.tail());
}

// The parameters only give the shape here. A verifier compares them with its key's, and uses those.
Signature Codec<Signature>::read(FieldReader& in, std::string_view scheme) {
  const TrapdoorParams params = Codec<TrapdoorParams>::read(in, scheme);
  Signature::Salt salt;
  in.bytes("salt", salt);
  const Shape shape{params.cols() - params.rank(), 1, params.ring().degree()};
  return {params, salt, read_shorts(in, "tail", shape)};
}

}  // namespace postern::detail
