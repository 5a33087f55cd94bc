#pragma once

#include <concepts>
#include <filesystem>
#include <string_view>

#include "postern/pke/answer_store.hpp"
#include "postern/pke/keys.hpp"
#include "postern/support/storage.hpp"

namespace postern {

/// Where IdentityAuthority::create writes.
struct AuthorityFiles {
  std::filesystem::path master_key, public_key, store;
};

/// The authority of a scheme in which a few different keys for one identity would open everybody's
/// mail. It writes each key to a store before releasing it, and answers repeats from there. Back up
/// and move the master key and the store together. A cheap handle; threads and processes may share
/// a store.
class IdentityAuthority {
 public:
  /// Makes a master key and its empty store, and writes all three files.
  static IdentityAuthority create(const EncryptionParams& params, const AuthorityFiles& files,
                                  Rng& rng, SaveOptions options = {});
  /// Throws SystemError if the store is missing, and FormatError if it is damaged or another key's.
  IdentityAuthority(const MasterKey& master, const std::filesystem::path& store);

  const EncryptionKey& encryption_key() const noexcept { return master_.encryption_key(); }

  /// The one key of this identity. Throws FormatError if the store is not the one last read.
  DecryptionKey extract(std::string_view identity) const {
    return extract(Label::identity(identity));
  }
  /// The same for a label of any kind.
  template <std::same_as<Label> AnyLabel>  // So that a list in braces still means text.
  DecryptionKey extract(const AnyLabel& label) const {
    return key_for(label);
  }

 private:
  DecryptionKey key_for(const Label& label) const;

  MasterKey master_;
  AnswerStore store_;
};

}  // namespace postern
