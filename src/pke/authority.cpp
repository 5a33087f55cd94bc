#include "postern/pke/authority.hpp"

#include "kit.hpp"
#include "postern/pke/files.hpp"
#include "store/log.hpp"
#include "store/mounts.hpp"

namespace postern {
namespace {

namespace fs = std::filesystem;
using detail::concat;
using detail::kInternal;
using detail::StoreLog;

void require_store(const EncryptionParams& params) {
  if (params.facts().keys != KeySource::store)
    throw ParameterError(concat(params.name(), " keeps no store of issued keys; use MasterKey"));
}

AnswerStore store_of(const MasterKey& master, const fs::path& path) {
  require_store(master.params());
  return {path, master.encryption_key().fingerprint()};
}

}  // namespace

IdentityAuthority IdentityAuthority::create(const EncryptionParams& params,
                                            const AuthorityFiles& files, Rng& rng,
                                            SaveOptions options) {
  require_store(params);
  const fs::path store_path = fs::weakly_canonical(files.store);
  if (store_path == fs::weakly_canonical(files.master_key) ||
      store_path == fs::weakly_canonical(files.public_key))
    throw ParameterError(concat("the store and a key cannot share ",
                                detail::quote(files.store.native()), "; give each its own name"));
  detail::require_shared_locks_beside(files.store);
  const OutputOptions secret{.replace = options.replace, .secret = true};
  OutputFile master_file(files.master_key, secret);
  OutputFile public_file(files.public_key, {.replace = options.replace});
  OutputFile store(files.store, secret);
  const MasterKey master = detail::generate_master_key(params, rng);
  const Fingerprint& owner = master.encryption_key().fingerprint();
  master_file.write(to_bytes(master, options.form));
  public_file.write(to_bytes(master.encryption_key(), options.form));
  // Setting up again from the same seed must not forget what that master key has issued.
  if (StoreLog::belongs_to(files.store, owner)) {
    IdentityAuthority authority(master, files.store);
    OutputFile::commit_together({master_file, public_file});
    return authority;
  }
  store.write(detail::StoreFrame::sealed(owner, StoreLog::kStart).bytes());
  // The store comes last: an old key must never lose its store, and a new key without one is inert.
  OutputFile::commit_together({master_file, public_file, store});
  return {master, files.store};
}

IdentityAuthority::IdentityAuthority(const MasterKey& master, const fs::path& store)
    : master_(master), store_(store_of(master, store)) {}

DecryptionKey IdentityAuthority::key_for(const Label& label) const {
  const Label identity = detail::key_label(master_.params(), label);
  std::optional<DecryptionKey> key;
  const auto derive = [&] {
    key = detail::checked(detail::derive_identity_key(master_, identity));
  };
  // An outside scheme's `extract` may refuse a label whose equation the store has already answered.
  if (!detail::is_built_in(master_.params())) derive();
  const auto issue = [&] {
    if (!key) derive();
    return to_bytes(key->material(kInternal).x);
  };
  const auto repeat = [&](const StoredObject& stored) {
    ShortMatrix x = stored.as<ShortMatrix>();
    if (x.degree() != master_.params().ring().degree()) return false;
    key = detail::restore_identity_key(master_, identity, std::move(x));
    return detail::scheme_of(master_.params())
        .fits(encryption_key().parts(kInternal), key->material(kInternal));
  };
  const Xof issued = detail::library_xof("issued", encryption_key().fingerprint());
  store_.ask(kInternal, detail::add_store_name(issued, encryption_key(), identity), issue, repeat);
  return std::move(key).value();
}

}  // namespace postern
