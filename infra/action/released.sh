# The program that was released under the action's own ref.
# shellcheck shell=bash disable=SC2034,SC2154

# Prints nothing for a system that releases are not built for.
released_target() {
  case "$(uname -s) $(uname -m)" in
    "Linux x86_64") echo x86_64-unknown-linux-gnu ;;
    "Linux aarch64") echo aarch64-unknown-linux-gnu ;;
    "Darwin x86_64") echo x86_64-apple-darwin ;;
    "Darwin arm64") echo aarch64-apple-darwin ;;
    MINGW*x86_64 | MSYS*x86_64) echo x86_64-pc-windows-msvc ;;
  esac
}

fetch_released() {
  request "$1" --retry 3 "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF/$1"
}

require_fetched() {
  [[ $status == 200 ]] ||
    fail "Cannot download $1 of feedzone $ACTION_REF (HTTP $status). Run the workflow again later."
}

# Sets `archive` if the release has one for this system. Only a clear "there is none" leaves it
# empty: an outage must not lead to a build.
download_release() {
  local target name expected
  archive=
  target=$(released_target)
  [[ -n $target && -n $ACTION_REPOSITORY && -n $ACTION_REF ]] || return 0

  fetch_released SHA256SUMS
  [[ $status != 404 ]] || return 0
  require_fetched SHA256SUMS
  name=feedzone-$target.tar.xz
  expected=$(awk -v name="$name" '$2 == name { print $1 }' SHA256SUMS)
  [[ -n $expected ]] || return 0

  fetch_released "$name"
  require_fetched "$name"
  [[ $(sha256 <"$name") == "$expected" ]] ||
    fail "The checksum of $name is not the one in the release, so it was not run. Run the workflow again; if this lasts, tell the maintainers of $ACTION_REPOSITORY."
  archive=$name
}
