// The stored files of test/data/format-N. Each folder there is one set of files that belong
// together, and an object's file is named after its kind.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "formats/users_struct.hpp"
#include "postern/pke/files.hpp"
#include "postern/signature/fiat_shamir.hpp"
#include "postern/signature/files.hpp"
#include "postern/trapdoor/block_trapdoor.hpp"

namespace postern::test {

// What every sample signature signs, and every encrypted file repeats.
inline constexpr std::string_view kSampleMessage = "Stored once, and read by every later build.";
inline constexpr std::string_view kSampleContext = "samples";

// Falcon has no contexts.
inline std::string_view sample_context(const auto& params) {
  return params.name().starts_with("falcon") ? "" : kSampleContext;
}

using Object =
    std::variant<Poly<>, Matrix<>, ShortMatrix, TrapdoorParams, PublicMatrix, Trapdoor, SigningKey,
                 VerifyingKey, Signature, FiatShamirSigningKey, FiatShamirVerifyingKey,
                 FiatShamirSignature, EncryptionParams, EncryptionKey, MasterKey, DecryptionKey,
                 Ciphertext, BlockPublicMatrix, BlockTrapdoor, UsersAuthority>;

// Throws FormatError, for an unknown kind too.
Object decode(const StoredObject& stored);
std::string encode(const Object& object, FileForm form = FileForm::binary);

std::string kind_of(const Object& object);
// The kind, with ".txt" or ".json" for those forms.
std::string file_name(const Object& object, FileForm form);

std::string string_of(Bytes bytes);
std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view contents);

struct SampleSet {
  // Null if the set has none.
  template <class T>
  const T* find() const {
    for (const Object& object : objects)
      if (const T* found = std::get_if<T>(&object)) return found;
    return nullptr;
  }

  std::filesystem::path folder;
  std::map<std::string, std::string> files;  // By name.
  std::vector<Object> objects;               // From those in binary form.
};

// Of every format version.
const std::vector<SampleSet>& sample_sets();

}  // namespace postern::test
