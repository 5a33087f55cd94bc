// Prints the numbers for edges.hpp. Run it after a change to how masks are drawn; it takes minutes.
#include <iostream>
#include <vector>

#include "edges.hpp"

int main() {
  using namespace fpga;
  const Model model(secret_from(kEdgeSecret));
  std::vector<Edge> missing(kEdges.begin(), kEdges.end());
  for (std::size_t number = 0; !missing.empty(); ++number) {
    const Attempt attempt = model.attempt(numbered_fresh_bytes(number), kEdgeMessage, 0);
    std::erase_if(missing, [&](const Edge& edge) {
      if (!edge.meets(attempt)) return false;
      std::cout << edge.name << ": " << number << '\n' << std::flush;
      return true;
    });
  }
}
