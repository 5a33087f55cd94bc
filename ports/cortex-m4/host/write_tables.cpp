// Writes the library's tables for bliss-1 as constants, since a device cannot build them.
#include <fstream>
#include <iostream>

#include "fiat_shamir/huffman.hpp"
#include "postern/math/table_gaussian.hpp"
#include "random/method_tables.hpp"

namespace postern::detail {
namespace {

// Each `text` is an initialiser of its argument.
std::string text(std::integral auto number) {
  return std::to_string(number) + (std::is_unsigned_v<decltype(number)> ? "U" : "");
}
template <std::ranges::range Items>
std::string text(const Items& items);
std::string braced(const auto&... parts) { return '{' + ((parts + ", ") + ...) + '}'; }
std::string text(WordPair pair) { return braced(text(pair.high), text(pair.low)); }
std::string text(KnuthYaoLevel level) { return braced(text(level.first_word), text(level.leaves)); }
std::string text(const ConstantTimeGaussian::Level& level) {
  return braced(text(level.steps), text(level.sums));
}
template <std::ranges::range Items>
std::string text(const Items& items) {
  std::string list;
  for (const auto& item : items) list += text(item) + ",\n";
  return '{' + list + '}';
}

class Header {
 public:
  explicit Header(std::ostream& out) : out_(out) {}

  // Defines an array, and returns its name.
  std::string array(std::string_view type, const auto& items) {
    const std::string name = "kTable" + std::to_string(++arrays_);
    out_ << "inline constexpr " << type << ' ' << name << "[] = " << text(items) << ";\n";
    return name;
  }

  void constant(std::string_view type, std::string_view name, const std::string& value) {
    out_ << "inline constexpr " << type << ' ' << name << value << ";\n";
  }

  // In a namespace named after the method.
  void sampler(GaussianMethod method, const std::string& type, const std::string& tables) {
    std::string name(to_string(method));
    std::ranges::replace(name, '-', '_');
    out_ << "namespace " << name << " {\n";
    constant(type, "kSource", '(' + tables + ')');
    constant("std::array", "kUse",
             braced("std::byte{" + text(static_cast<int>(method)) + '}',
                    "std::byte{" + text(kSamplerVersion) + '}'));
    out_ << "}\n";
  }
  void variable_time_sampler(GaussianMethod method, const std::string& name,
                             const std::string& tables) {
    sampler(method, "VariableTimeGaussian<" + name + "<ConstantTable>>",
            name + "<ConstantTable>" + tables);
  }

 private:
  std::ostream& out_;
  int arrays_ = 0;
};

void write_tables(std::ostream& out) {
  constexpr unsigned kIndexBits = 8;  // One codeword in fifty is longer.
  const auto& set =
      std::get<BlissSet>(std::ranges::find(kParameterSets, "bliss-1", &ParameterSet::name)->family);
  const Stddev stddev(set.stddev);
  const WideGaussian gaussian(stddev);
  out << "// Written by host/write_tables.cpp.\n#pragma once\n"
         "#include \"fiat_shamir/pair_code.hpp\"\n#include \"random/table_methods.hpp\"\n"
         "namespace postern::m4 {\nusing namespace detail;\n"
         "template <class T> using ConstantTable = std::span<const T>;\n";
  Header header(out);

  const HuffmanTables huffman(set, kIndexBits);
  const PairCode code = huffman.code();
  header.constant("PairCode", "kPairCode",
                  braced(text(code.raw_bits), text(code.least_high), text(code.hints),
                         header.array("std::uint32_t", code.words),
                         header.array("std::uint16_t", code.first_match),
                         header.array("std::uint16_t", code.next_match)));
  header.constant("GaussianExp", "kExp", braced(text(gaussian.word_exp().rate)));

  const auto constant_time = constant_time_tables(stddev);
  header.sampler(GaussianMethod::constant_time, "ConstantTimeGaussian",
                 "ConstantTimeGaussian::Tables{kExp, " + text(constant_time.offset_bits) + ", {" +
                     text(constant_time.levels) + "}}");
  const auto bernoulli = bernoulli_tables(gaussian);
  header.variable_time_sampler(GaussianMethod::bernoulli, "Bernoulli",
                               braced(text(bernoulli.tail_cut), text(bernoulli.step),
                                      header.array("Coin", bernoulli.exp_of_bits),
                                      header.array("Coin", bernoulli.narrowing)));
  const auto knuth_yao = knuth_yao_tables(gaussian);
  header.variable_time_sampler(GaussianMethod::knuth_yao, "KnuthYao",
                               braced(header.array("KnuthYaoLevel", knuth_yao.levels),
                                      header.array("std::uint32_t", knuth_yao.leaves)));
  const auto ziggurat = ziggurat_tables(gaussian);
  header.variable_time_sampler(
      GaussianMethod::ziggurat, "Ziggurat",
      braced(text(ziggurat.peak), header.array("WordPair", ziggurat.exp_of_bits),
             header.array("WordPair", ziggurat.edges),
             header.array("std::uint16_t", ziggurat.widths)));
  out << "}\n";
}

}  // namespace
}  // namespace postern::detail

int main(int argc, char** argv) {
  std::ofstream out(argc == 2 ? argv[1] : "");
  postern::detail::write_tables(out);
  if (out.flush()) return 0;
  std::cerr << "could not write the tables; give the name of one file\n";
  return 1;
}
