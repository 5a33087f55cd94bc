#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <utility>

#include "postern/lattice/hashing.hpp"
#include "postern/support/detail/handle.hpp"
#include "postern/support/storage.hpp"

namespace postern {

/// A file that gives each question one answer for ever, as a trapdoor needs if two preimages of one
/// target would give it away. An answer is on the disk before anyone sees it. A cheap handle;
/// threads and processes may share a store. docs/encryption.md says how to keep one.
class AnswerStore {
 public:
  /// Writes an empty store with mode 0600, for the key of that fingerprint. Call it only at setup.
  /// Throws SystemError if the file exists.
  static AnswerStore create(const std::filesystem::path& path, const Fingerprint& owner);
  /// Throws SystemError if the store is missing, and FormatError if it is damaged or another key's.
  AnswerStore(const std::filesystem::path& path, const Fingerprint& owner);

  /// What make() returned when this question was first asked, which may be now. That is anything
  /// which can be saved. The store is locked meanwhile, so `make` must not use it. Throws
  /// FormatError if the store is not the one last read.
  template <class Make>
    requires Storable<std::invoke_result_t<Make>>
  auto answer(const Xof& question, const Make& make) const {
    using Answer = std::invoke_result_t<Make>;
    std::optional<Answer> result;
    ask(
        detail::kInternal, question, [&] { return to_bytes(result.emplace(make())); },
        [&](const StoredObject& stored) {
          result.emplace(stored.as<Answer>());
          return true;
        });
    return std::move(result).value();
  }

  /// @cond Internal
  // Calls one of the two. `repeat` returns whether the stored answer is right.
  void ask(detail::Internal, const Xof& question, const std::function<ByteVector()>& make,
           const std::function<bool(const StoredObject&)>& repeat) const;
  /// @endcond

 private:
  struct Memory;

  detail::Handle<Memory> memory_;
};

}  // namespace postern
