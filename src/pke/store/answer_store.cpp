#include "postern/pke/answer_store.hpp"

#include "store/index.hpp"
#include "store/log.hpp"
#include "store/mounts.hpp"

namespace postern {
namespace {

namespace fs = std::filesystem;
using detail::concat;
using detail::Digest;
using detail::StoreLog;

}  // namespace

// What a handle and its copies know of their store between questions.
struct AnswerStore::Memory {
  struct Sighting {
    std::uint64_t length = 0;
    Digest mark{};
  };

  Memory(const fs::path& path, const Fingerprint& key) : owner(key) {
    remember(StoreLog(path, owner));
    local_lock_option = detail::local_lock_option(path);
    store = fs::absolute(path);
  }

  void remember(const StoreLog& log) const {
    const Sighting now{log.length(), detail::mark_of(log, log.length())};
    const detail::ForkPause pause;
    last = now;
  }

  // A store that has only grown still has every key that was handed out from it.
  void require_continuation(const StoreLog& log) const {
    const Sighting then = [&] {
      const detail::ForkPause pause;
      return last;
    }();
    if (log.length() < then.length) log.refuse("has lost keys since it was last read");
    if (detail::mark_of(log, then.length) != then.mark)
      throw FormatError(concat(log.description(),
                               " has been replaced by a different copy, which may lack keys; put "
                               "back the one that was in use, or open this one anew if it has "
                               "them all"));
  }

  Fingerprint owner;
  fs::path store;
  mutable Sighting last;  // Behind a ForkPause.
  std::string local_lock_option;
};

AnswerStore AnswerStore::create(const fs::path& path, const Fingerprint& owner) {
  detail::require_shared_locks_beside(path);
  OutputFile file(path, {.secret = true});
  file.write(detail::StoreFrame::sealed(owner, StoreLog::kStart).bytes());
  file.commit();
  return {path, owner};
}

AnswerStore::AnswerStore(const fs::path& path, const Fingerprint& owner)
    : memory_(detail::Handle<Memory>::make(path, owner)) {}

void AnswerStore::ask(detail::Internal, const Xof& question,
                      const std::function<ByteVector()>& make,
                      const std::function<bool(const StoredObject&)>& repeat) const {
  Digest name;
  question.fill(name);
  StoreLog log(memory_->store, memory_->owner);
  memory_->require_continuation(log);
  detail::StoreEntry entry(log, name);
  if (const std::optional<std::uint64_t> offset = entry.offset()) {
    if (!repeat(
            StoredObject::from_bytes(log.body_at(*offset), concat("a key in ", log.description()))))
      log.refuse("holds a wrong key");
    log.commit();
    if (memory_->local_lock_option.empty()) entry.spare_later_scans();
  } else {
    detail::require_shared_locks(memory_->store, memory_->local_lock_option);
    entry.insert(make());
  }
  memory_->remember(log);
}

}  // namespace postern
