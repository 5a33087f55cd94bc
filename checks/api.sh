#!/usr/bin/env bash
# The API reference builds with no warning.
# shellcheck source=run
source ./run

write_api_reference
