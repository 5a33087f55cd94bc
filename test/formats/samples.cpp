#include "formats/samples.hpp"

#include <fstream>
#include <set>
#include <sstream>
#include <stdexcept>

#include "pke/users_schemes.hpp"
#include "postern/support/detail/bit_stream.hpp"

namespace postern::test {
namespace {

namespace fs = std::filesystem;

template <class... Types>
Object decode_one_of(const StoredObject& stored, const std::variant<Types...>* /*types*/) {
  std::optional<Object> object;
  ((stored.is<Types>() && (object.emplace(std::in_place_type<Types>, stored.as<Types>()), true)) ||
   ...);
  if (!object) throw FormatError("the data has an unknown kind or scheme");
  if (const auto* key = std::get_if<DecryptionKey>(&*object); key != nullptr && key->can_delegate())
    key->trapdoor(detail::kInternal);
  return std::move(*object);
}

std::set<fs::path> sorted_entries(const fs::path& folder) {
  return {fs::directory_iterator(folder), fs::directory_iterator()};
}

SampleSet read_set(const fs::path& folder) {
  SampleSet set{folder, {}, {}};
  for (const fs::path& path : sorted_entries(folder)) {
    const std::string& contents = set.files[path.filename()] = read_file(path);
    if (contents.starts_with("\x89PSTRN"))
      set.objects.push_back(decode(StoredObject::from_bytes(contents, path)));
  }
  return set;
}

}  // namespace

Object decode(const StoredObject& stored) {
  define_scheme<Levels>();
  define_scheme<ModuleKem>();
  return decode_one_of(stored, static_cast<const Object*>(nullptr));
}

std::string encode(const Object& object, FileForm form) {
  return string_of(std::visit([&](const auto& value) { return to_bytes(value, form); }, object));
}

std::string kind_of(const Object& object) {
  return std::string(
      std::visit([]<class T>(const T& /*value*/) { return detail::Codec<T>::kKind; }, object));
}

std::string file_name(const Object& object, FileForm form) {
  if (form == FileForm::binary) return kind_of(object);
  return kind_of(object) + (form == FileForm::text ? ".txt" : ".json");
}

std::string string_of(Bytes bytes) { return std::string(as_text(bytes.span())); }

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  return (std::ostringstream() << file.rdbuf()).str();
}

void write_file(const fs::path& path, std::string_view contents) {
  if (!(std::ofstream(path, std::ios::binary) << contents << std::flush))
    throw std::runtime_error("cannot write " + path.string());
}

const std::vector<SampleSet>& sample_sets() {
  static const std::vector<SampleSet> sets = [] {
    std::vector<SampleSet> all;
    for (unsigned version = 1; version <= kFormatVersion; ++version)
      for (const fs::path& folder :
           sorted_entries(detail::concat(POSTERN_TEST_DATA, "/format-", version)))
        all.push_back(read_set(folder));
    return all;
  }();
  return sets;
}

}  // namespace postern::test
