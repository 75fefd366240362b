# What the action's scripts share.
# shellcheck shell=bash disable=SC2034

# The action's own files, and where the program is put.
source_folder=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
program_folder=$RUNNER_TEMP/feedzone

fail() {
  echo "::error::$1"
  exit 1
}

# Hashes standard input. macOS has only the second program.
sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}
