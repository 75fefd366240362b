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

# Usage: request FILE CURL_ARGUMENT...
# Saves the reply and sets `status`, to 000 if no whole answer came.
request() {
  status=$(curl --silent --show-error --location --proto-redir =https --connect-timeout 10 \
    --max-time 120 --write-out '%{http_code}' --output "$@") || status=000
}

# The same, with the workflow's token.
ask_github() { request "$@" --header "Authorization: Bearer $ACTION_TOKEN"; }

# Usage: send METHOD PATH JSON
# To this repository. It is sent once, since a second POST would make a second thing.
send() {
  ask_github reply.json --request "$1" "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$2" \
    --header "Content-Type: application/json" --data "$3"
}
