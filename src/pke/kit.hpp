// What the parts of the kit share among themselves.
#pragma once

#include <cstdint>
#include <string_view>

#include "label_text.hpp"
#include "postern/pke/detail/registry.hpp"

namespace postern::detail {

// Of the residues in one part of a ciphertext.
std::size_t part_bytes(const EncryptionSetting& setting, std::size_t row_columns);
// The scheme's `columns`. Throws ParameterError if they pass its own limits.
std::vector<std::size_t> part_columns(const EncryptionParams& params, const Label& label);
// Of the binary file of a ciphertext with this canonical label.
std::uint64_t stored_ciphertext_bytes(const EncryptionParams& params, const Label& label);

// With every option of the scheme. Throws ParameterError if the scheme cannot have it.
Task task_of(const EncryptionSpec& spec);
// Parameters that were chosen before, and so are held to no level.
EncryptionParams stored_params(const Task& task, const std::optional<TrapdoorParams>& trapdoor,
                               std::optional<SeededNoise> block_noise);

// These throw ParameterError, saying what the scheme takes, unless the label suits it. They return
// it with any attributes in their order, and for a ciphertext in the scheme's one spelling.
Label key_label(const EncryptionParams& params, const Label& label);
Label canonical_label(const EncryptionParams& params, const Label& label);
// Throws ParameterError unless a ciphertext may have this label, spelled just so.
void require_spelled(const EncryptionParams& params, const Label& label);

Xof add_label(Xof xof, const Label& label);
// The same without the count of its parts.
Xof add_parts(Xof xof, const Label& label);
// All that the parameters have besides their scheme and their trapdoor.
Xof add_task(Xof xof, const EncryptionParams& params);

// The blocks side by side, if there are any.
std::optional<Matrix<>> joined(std::vector<Matrix<>> blocks);
// [A | blocks_for].
Matrix<> row_for(const PublicParts& key, const Label& label);
// What a store issues one key for.
Xof add_store_name(Xof xof, const EncryptionKey& key, const Label& label);

inline bool is_built_in(const EncryptionParams& params) {
  return entry_of(setting_of(params)).built_in;
}
// Throws ParameterError if a scheme has made a key that loading or its store would refuse.
void require_sound(const DecryptionKey& key);
// The key, after that check if its scheme is from outside.
DecryptionKey checked(const DecryptionKey& key);
// The public calls without it, for timing.
DecryptionKey generate_unchecked(const EncryptionParams& params, Rng& rng);
DecryptionKey extract_unchecked(const MasterKey& master, const Label& label, Rng& rng,
                                ExtractOptions options = {});
DecryptionKey combine_unchecked(const DecryptionKey& first, const DecryptionKey& second);

bool is_trapdoor_of(const PublicParts& key, const Label& label, const Trapdoor& trapdoor);
// Whether implicit rejection could hide that a column of this secret is too long to decrypt.
bool is_too_long(const ShortMatrix& x, const Ring& ring);

}  // namespace postern::detail
