add_library(postern_fuzz_targets STATIC crypto_sign.cpp falcon.cpp properties.cpp tampering.cpp
                                        targets.cpp)
target_include_directories(postern_fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/src/pke)
target_link_libraries(postern_fuzz_targets PUBLIC postern_samples PRIVATE postern_crypto_sign_sets)
postern_warnings(postern_fuzz_targets)
postern_test(fuzz SOURCES replay_test.cpp LINKS postern_fuzz_targets)

# Every build compiles this. Only Clang can link it, which checks/fuzz.sh asks for.
add_library(postern_fuzz_entry OBJECT libfuzzer.cpp)
target_link_libraries(postern_fuzz_entry PUBLIC postern_fuzz_targets)
postern_warnings(postern_fuzz_entry)
if(NOT POSTERN_FUZZ)
  return()
endif()

add_executable(postern_fuzz)
target_link_libraries(postern_fuzz PRIVATE postern_fuzz_entry)
target_link_options(postern_fuzz PRIVATE -fsanitize=fuzzer)

# The readers and the checks behind them guide the fuzzer. The arithmetic would only slow it.
function(postern_cover target folder)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/${folder}/)
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS
               -fsanitize=fuzzer-no-link)
endfunction()
postern_cover(postern_support src/core/support/storage binary_form.cpp json_reader.cpp
              json_tree.cpp packing.cpp storage.cpp text_form.cpp)
postern_cover(postern_support src/core/support text.cpp unicode.cpp)
postern_cover(postern_lattice src/core/lattice files.cpp ring.cpp stored_struct.cpp)
postern_cover(postern_trapdoor src/trapdoor block_trapdoor.cpp files.cpp import.cpp params.cpp
              trapdoor.cpp)
postern_cover(postern_signature src/signature files.cpp gpv.cpp fiat_shamir/files.cpp
              fiat_shamir/wire.cpp falcon/keys.cpp falcon/layout.cpp falcon/signatures.cpp)
postern_cover(postern_crypto_sign src/crypto_sign calls.cpp packing.cpp)
postern_cover(postern_pke src/pke authority.cpp ciphertext.cpp files.cpp label.cpp params.cpp
              policies/attributes.cpp policies/circuit.cpp policies/clauses.cpp policies/gates.cpp
              policies/parser.cpp policies/words.cpp scheme_labels.cpp store/answer_store.cpp
              stream.cpp)
postern_cover(postern_samples test/formats archives.cpp)
