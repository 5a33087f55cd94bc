#!/usr/bin/env bash
# The API reference builds with no warning, and the program in test/api uses every public name.
# shellcheck source=run
source ./run

write_api_reference
install_packages libcereal-dev libntl-dev clang-19 libclang-19-dev python3-clang-19
/usr/bin/python3 tools/list_unused_api.py # Debian's bindings belong to Debian's Python.
