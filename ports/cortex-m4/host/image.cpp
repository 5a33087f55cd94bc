#include "image.hpp"

#include <elf.h>

#include <boost/core/demangle.hpp>
#include <fstream>
#include <iterator>
#include <stdexcept>

namespace postern::m4 {

Image::Image(const std::filesystem::path& file) : path(file) {
  std::ifstream in(file, std::ios::binary);
  const std::string elf(std::istreambuf_iterator<char>(in), {});
  if (!elf.starts_with(ELFMAG))
    throw std::runtime_error(file.string() + " is not an image; run ./run firmware");
  const auto read = [&]<class T>(T& out, std::size_t offset) {
    elf.copy(reinterpret_cast<char*>(&out), sizeof out, offset);
  };
  Elf32_Ehdr header{};
  read(header, 0);
  std::vector<Elf32_Shdr> sections(header.e_shnum);
  for (std::size_t i = 0; i < sections.size(); ++i)
    read(sections[i], header.e_shoff + i * header.e_shentsize);

  for (const Elf32_Shdr& section : sections) {
    if (section.sh_type == SHT_PROGBITS && (section.sh_flags & SHF_ALLOC) != 0 &&
        section.sh_size != 0) {
      flash.resize(section.sh_addr);
      flash.insert(flash.end(), &elf.at(section.sh_offset),
                   &elf.at(section.sh_offset + section.sh_size));
    }
    for (std::size_t at = 0; section.sh_type == SHT_SYMTAB && at < section.sh_size;
         at += section.sh_entsize) {
      Elf32_Sym symbol{};
      read(symbol, section.sh_offset + at);
      symbols[&elf.at(sections.at(section.sh_link).sh_offset + symbol.st_name)] = symbol.st_value;
    }
  }
}

std::uint32_t Image::address_of(const std::string& symbol) const {
  const auto found = symbols.find(symbol);
  if (found == symbols.end()) throw std::runtime_error(path.string() + " has no " + symbol);
  return found->second;
}

std::uint32_t Image::start_of(const std::string& function) const {
  for (const auto& [symbol, address] : symbols)
    if (boost::core::demangle(symbol.c_str()).starts_with("postern::" + function + '('))
      return address & ~1U;
  throw std::runtime_error(path.string() + " has no " + function);
}

}  // namespace postern::m4
