// Decodes a file of any kind, for the commands that take them all.
#pragma once

#include "encryption.hpp"
#include "io/text.hpp"
#include "postern/postern.hpp"
#include "schemes.hpp"

namespace postern::cli {

/// Besides the keys and signatures of SignatureSchemes.
using OtherStoredTypes = TypeList<TrapdoorParams, PublicMatrix, Trapdoor, Poly<>, Matrix<>,
                                  ShortMatrix, EncryptionParams, EncryptionKey, DecryptionKey,
                                  MasterKey, Ciphertext, BlockPublicMatrix, BlockTrapdoor>;

template <class... Types>
bool visit_as_one_of(TypeList<Types...> /*types*/, const StoredObject& stored, const auto& visit) {
  return ((stored.is<Types>() && (visit(stored.as<Types>()), true)) || ...);
}

/// Whether it is a program's own struct, or of its own scheme, so that only it knows the fields.
inline bool is_users_struct(const StoredObject& stored) {
  const FileInfo& info = stored.info();
  return info.scheme.starts_with("user-") ||
         (info.scheme == detail::kUsersScheme && info.kind.starts_with("user-"));
}

/// Calls `visit` with the decoded and checked object.
void visit_stored(const StoredObject& stored, const auto& visit) {
  if (is_users_struct(stored))
    throw FormatError(concat("the file holds a ", stored.info().kind,
                             ", whose fields only its own program knows; use that program"));
  const auto visit_family_types = [&]<class Family>(Family /*family*/) {
    using Types = TypeList<typename Family::SigningKey, typename Family::VerifyingKey,
                           typename Family::Signature>;
    return visit_as_one_of(Types{}, stored, visit);
  };
  if (!visit_scheme(stored.info().scheme, visit_family_types) &&
      !visit_as_one_of(OtherStoredTypes{}, stored, visit))
    throw FormatError(concat("this release does not know the ", stored.info().scheme, " ",
                             stored.info().kind, " that the file holds; upgrade postern"));
}

}  // namespace postern::cli
