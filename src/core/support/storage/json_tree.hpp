#pragma once

#include <cstdint>
#include <string_view>

#include "postern/support/bytes.hpp"

namespace postern::detail {

// A parsed document that keeps the digits of every number, since a double would round them, and
// is wiped when it dies. Nodes lie in document order; an object holds keys and values in turn.
class JsonTree {
 public:
  static constexpr std::size_t kMaxDepth = 32;

  enum class Type : std::uint8_t { number, string, array, object, other };
  struct Node {
    Type type;
    std::uint32_t size;   // The children of a container, or the length of a text.
    std::uint32_t place;  // The node after a container's last, or the start of a text.
  };

  explicit JsonTree(std::string_view document);  // Throws FormatError.

  const Node& operator[](std::size_t index) const noexcept { return nodes_[index]; }
  bool is_container(std::size_t index) const noexcept {
    return nodes_[index].type == Type::array || nodes_[index].type == Type::object;
  }
  // The next node that is not inside this one.
  std::size_t after(std::size_t index) const noexcept {
    return is_container(index) ? nodes_[index].place : index + 1;
  }
  // Empty for a container.
  std::string_view text(std::size_t index) const noexcept {
    if (is_container(index)) return {};
    return {letters_.data() + nodes_[index].place, nodes_[index].size};
  }

 private:
  class Builder;

  WipedVector<Node> nodes_;
  WipedVector<char> letters_;
};

}  // namespace postern::detail
