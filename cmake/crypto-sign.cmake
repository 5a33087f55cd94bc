# The sets of the C interface, and their headers. This file needs no compiler and nothing else of
# postern's build, so a port's own project can include it.

# A row has the set's name, its SignatureScheme, the byte that ends its secret keys, and the bytes of
# a public key, of a secret key, and that signing may add. Stored keys rest on a row, so it never
# changes. The bytes under 128 are for Fiat-Shamir sets: one more than the index in kParameterSets.
set(postern_crypto_sign_sets
  "glp-1             FiatShamir   1  1472  1761  1120"
  "glp-2             FiatShamir   2  3072  3617  2352"
  "bliss-0           FiatShamir   3   416   641   940"
  "bliss-1           FiatShamir   4   896  1185  1941"
  "bliss-2           FiatShamir   5   896  1185  1877"
  "bliss-3           FiatShamir   6   896  1313  1945"
  "bliss-4           FiatShamir   7   896  1313  2013"
  "bliss-b-0         FiatShamir   8   416   641   940"
  "bliss-b-1         FiatShamir   9   896  1185  1941"
  "bliss-b-2         FiatShamir  10   896  1185  1877"
  "bliss-b-3         FiatShamir  11   896  1313  1945"
  "bliss-b-4         FiatShamir  12   896  1313  2013"
  "ring-tesla-1      FiatShamir  13  3072  5025  1422"
  "ring-tesla-2      FiatShamir  14  3328  5473  1492"
  "ring-tesla-chopra FiatShamir  15  5888  8225  2580"
  "gpv-128           Gpv        128 12364 20653 12083"
  "gpv-256           Gpv        129 24652 41133 22896"
  "gpv-approx-128    Gpv        130  5707  9900  6418"
  "gpv-approx-256    Gpv        131  7247 11440 11859"
  "ntru-128          Gpv        132   924  4061   758"
  "ntru-256          Gpv        133  1820  8029  1462"
  "falcon-512        Falcon     134   897  2179   668"
  "falcon-1024       Falcon     135  1793  4099  1282")

# postern_read_crypto_sign_row(ROW) names the row's columns in the caller's scope. `symbol` and `SET`
# are the set's name as it stands in C's names.
macro(postern_read_crypto_sign_row row)
  string(REGEX MATCHALL "[^ ]+" columns "${row}")
  list(POP_FRONT columns set scheme set_byte public_key_bytes secret_key_bytes added_bytes)
  string(MAKE_C_IDENTIFIER ${set} symbol)
  string(TOUPPER ${symbol} SET)
endmacro()

# postern_crypto_sign_headers(FOLDER [SET...]) writes FOLDER/postern/crypto_sign/SET/api.h for those
# sets, or for all.
function(postern_crypto_sign_headers folder)
  set(unknown ${ARGN})
  foreach(row IN LISTS postern_crypto_sign_sets)
    postern_read_crypto_sign_row("${row}")
    if(ARGC EQUAL 1 OR "${set}" IN_LIST ARGN)
      configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../src/crypto_sign/api.h.in
                     ${folder}/postern/crypto_sign/${set}/api.h @ONLY)
      list(REMOVE_ITEM unknown ${set})
    endif()
  endforeach()
  if(unknown)
    message(FATAL_ERROR "the C interface has no set ${unknown}; choose from the table in "
                        "${CMAKE_CURRENT_FUNCTION_LIST_FILE}")
  endif()
endfunction()
