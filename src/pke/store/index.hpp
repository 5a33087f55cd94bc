// Finds a store's keys by name, in a few reads. The index is a trie over the names' hexadecimal
// digits, whose nodes are records of the log itself. Each commit appends the nodes that changed,
// with the root last, so the index is copied, restored and lost together with the keys. Each link
// holds part of its target's hash. Where the log ends in no root, or a link is wrong, the whole
// log is read instead: only a sound index can say that a name is missing.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "store/log.hpp"

namespace postern::detail {

// The digest of the last bytes of the log's first `length`. Those are a root, which vouches for
// every key before it, or else the checksum of a key.
Digest mark_of(const StoreLog& log, std::uint64_t length);

// One name's place in a store, from looking it up to the commit.
class StoreEntry {
 public:
  StoreEntry(StoreLog& log, const Digest& name);

  // Of the record with this name, if there is one.
  std::optional<std::uint64_t> offset() const noexcept { return offset_; }

  // Commits the record of a name that had none.
  void insert(std::span<const std::byte> body);
  // Commits an index if the lookup had to read many records, and the disk has room.
  void spare_later_scans();

 private:
  StoreLog& log_;
  Digest name_;
  std::optional<std::uint64_t> offset_;
  bool indexed_ = false;
  std::map<Digest, std::uint64_t> unindexed_;
};

}  // namespace postern::detail
