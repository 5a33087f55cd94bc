#include "store/index.hpp"

#include <algorithm>
#include <array>

#include "postern/lattice/hashing.hpp"
#include "postern/support/error.hpp"

namespace postern::detail {
namespace {

struct Link {
  static Link to(std::uint64_t offset, const Digest& name) {
    Link link{.offset = offset};
    std::copy_n(name.begin(), link.name_start.size(), link.name_start.begin());
    return link;
  }
  friend bool operator==(const Link&, const Link&) = default;

  std::uint64_t offset = 0;  // 0 links to nothing.
  std::array<std::byte, 8> name_start{};
};

using Node = std::array<Link, 16>;
using Offsets = std::map<Digest, std::uint64_t>;

constexpr std::size_t kNodeRecordBytes = sizeof(StoreFrame) + sizeof(Node);
constexpr std::size_t kDigits = 2 * sizeof(Digest);

// A key has at least 512 coefficients of several bits each, so it is longer.
bool is_node(const StoreFrame& frame) { return frame.length == sizeof(Node); }

Digest name_of(const Node& node, std::uint64_t offset, std::size_t depth) {
  Digest name;
  library_xof("store index", offset, depth, std::as_bytes(std::span(node))).fill(name);
  return name;
}

std::size_t digit_of(const Digest& name, std::size_t depth) {
  return std::to_integer<std::size_t>(name[depth / 2]) >> (depth % 2 == 0 ? 4 : 0) & 15;
}

Offsets scan(const StoreLog& log) {
  Offsets offsets;
  for (std::uint64_t offset = StoreLog::kStart; offset < log.length();) {
    const StoreFrame frame = log.frame_at(offset);
    if (!is_node(frame)) offsets.emplace(frame.name, offset);
    offset += sizeof(StoreFrame) + frame.length;
  }
  return offsets;
}

Link root_of(const StoreLog& log) {
  const std::uint64_t offset =
      log.length() - std::min<std::uint64_t>(log.length(), kNodeRecordBytes);
  const StoreFrame frame = log.frame_at(offset);
  if (!is_node(frame)) log.refuse("has no index");
  return Link::to(offset, frame.name);
}

// The node behind a link. A key stands for a node with that key alone, and no link for an empty
// one.
Node follow(const StoreLog& log, const Link& link, std::size_t depth) {
  Node node{};
  if (depth == kDigits) log.refuse("is damaged");
  if (link.offset == 0) return node;
  const StoreFrame frame = log.frame_at(link.offset);
  if (link != Link::to(link.offset, frame.name)) log.refuse("is damaged");
  if (is_node(frame)) {
    log.read(link.offset + sizeof frame, std::as_writable_bytes(std::span(node)));
    if (name_of(node, link.offset, depth) != frame.name) log.refuse("is damaged");
  } else {
    node[digit_of(frame.name, depth)] = link;
  }
  return node;
}

std::optional<std::uint64_t> search(const StoreLog& log, const Digest& name) {
  Link link = root_of(log);
  for (std::size_t depth = 0; link.offset != 0; ++depth) {
    if (link == Link::to(link.offset, name) && log.frame_at(link.offset).name == name)
      return link.offset;
    link = follow(log, link, depth)[digit_of(name, depth)];
  }
  return std::nullopt;
}

// Appends a copy of the trie at `link` that also holds [first, last), which share `depth` digits.
Link extend(StoreLog& log, const Link& link, std::size_t depth, Offsets::const_iterator first,
            Offsets::const_iterator last) {
  if (depth > 0 && link.offset == 0 && std::next(first) == last)
    return Link::to(first->second, first->first);
  Node node = follow(log, link, depth);
  while (first != last) {
    const std::size_t digit = digit_of(first->first, depth);
    const auto end = std::find_if(
        first, last, [&](const auto& entry) { return digit_of(entry.first, depth) != digit; });
    node[digit] = extend(log, node[digit], depth + 1, first, end);
    first = end;
  }
  const std::uint64_t offset = log.next_offset();
  const Digest name = name_of(node, offset, depth);
  log.append(name, std::as_bytes(std::span(node)));
  return Link::to(offset, name);
}

}  // namespace

Digest mark_of(const StoreLog& log, std::uint64_t length) {
  ByteVector tail(std::min<std::uint64_t>(length - StoreLog::kStart, kNodeRecordBytes));
  log.read(length - tail.size(), tail);
  return sha256(tail);
}

StoreEntry::StoreEntry(StoreLog& log, const Digest& name) : log_(log), name_(name) {
  try {
    offset_ = search(log, name);
    indexed_ = true;
  } catch (const FormatError&) {
    unindexed_ = scan(log);
    if (const auto found = unindexed_.find(name); found != unindexed_.end())
      offset_ = found->second;
  }
}

void StoreEntry::insert(std::span<const std::byte> body) {
  unindexed_.emplace(name_, log_.next_offset());
  log_.append(name_, body);
  extend(log_, indexed_ ? root_of(log_) : Link(), 0, unindexed_.begin(), unindexed_.end());
  log_.commit();
}

void StoreEntry::spare_later_scans() {
  constexpr std::size_t kLongestCheapScan = 64;
  if (unindexed_.size() <= kLongestCheapScan) return;
  extend(log_, Link(), 0, unindexed_.begin(), unindexed_.end());
  try {
    log_.commit();
  } catch (const SystemError&) {
    // A full disk must not keep a key that it holds from its owner.
  }
}

}  // namespace postern::detail
