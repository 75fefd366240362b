# Programs that were built here, kept as files of one release of the athlete's own repository.
# Unlike the cache, a release can be written by a run of any trigger, and is never evicted.
#
#   feedzone-SYSTEM-SOURCE.tar.xz     the program
#   feedzone-SYSTEM-SOURCE.N.started  the Nth try to build it has begun
#   feedzone-SYSTEM-SOURCE.N.failed   that try has failed, and the athlete has been told
#
# GitHub refuses a second file of the same name, so of two runs only one can begin a try.
# shellcheck shell=bash disable=SC2016,SC2034,SC2154

tag=feedzone-program
system=feedzone-$(uname -s)-$(uname -m)
wanted=$system-$(
  cd "$source_folder" &&
    find Cargo.toml Cargo.lock functions shared infra -type f -exec cksum {} + | LC_ALL=C sort | sha256 | cut -c -16
)

# Longer than the workflow lets its job run, so a try of this age was stopped.
try_seconds=$((50 * 60))

kept_fault() {
  fail "Cannot $1 the release $tag of this repository (HTTP $status). The workflow needs 'contents: write'. If it has that, run it again later."
}

read_kept() {
  ask_github kept.json --retry 3 "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/releases/tags/$tag"
  case $status in
    200) ;;
    404) echo '{"assets": []}' >kept.json ;;
    *) kept_fault read ;;
  esac
}

# Usage: kept FILTER [NAME]
# Applies a jq filter to this system's files, oldest first. An upload that broke off is no program.
kept() {
  jq --raw-output --arg system "$system" --arg wanted "$wanted" --arg name "${2:-}" '
    def programs: map(select((.name | endswith(".tar.xz")) and .state == "uploaded"));
    def of_this_source: map(select(.name | startswith($wanted)));
    def tries: map(select(.name | endswith(".started")));
    def age: now - (.created_at | fromdate);
    .assets | map(select(.name | startswith($system))) | sort_by(.id) | '"$1" kept.json
}

# Prints ready, untried, running, stopped (without a word to the athlete) or failed.
build_state() {
  kept 'of_this_source | (tries | last) as $last |
    if programs != [] then "ready"
    elif $last == null then "untried"
    elif any(.name == ($last.name | sub("started$"; "failed"))) then "failed"
    elif ($last | age) < '"$try_seconds"' then "running"
    else "stopped" end'
}

count_tries() { kept 'of_this_source | tries | length'; }

tried_this_week() { [[ $(kept 'tries | any(age < 7 * 24 * 3600)') == true ]]; }

# Sets `archive` to this source's program, or else to the newest one, if there is any.
download_kept() {
  local address
  archive=
  address=$(kept 'programs | (of_this_source | last) // last | .url // empty')
  [[ -n $address ]] || return 0
  ask_github kept.tar.xz --retry 3 --header "Accept: application/octet-stream" "$address"
  [[ $status == 200 ]] || kept_fault "download the program from"
  archive=kept.tar.xz
}

upload() {
  local address
  address=$(jq --raw-output '.upload_url // empty' kept.json)
  if [[ -z $address ]]; then
    send POST releases "$(jq --null-input --arg tag "$tag" '{tag_name: $tag, prerelease: true,
      name: "The feedzone program", body: "Every run takes its program from here. If you delete this, it is built again."}')"
    # 422: another run has just made it.
    [[ $status == 201 || $status == 422 ]] || kept_fault create
    read_kept
    address=$(jq --raw-output '.upload_url // empty' kept.json)
    [[ -n $address ]] || kept_fault create
  fi
  ask_github reply.json --header "Content-Type: application/octet-stream" --data-binary "@$1" \
    "${address%%\{*}?name=$1"
}

# Leaves a file of this name, which holds this run's address. False if another run was first.
mark() {
  echo "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID" >"$1"
  upload "$1"
  [[ $status == 201 || $status == 422 ]] || kept_fault "write to"
  [[ $status == 201 ]]
}

# Usage: discard FILTER [NAME]
discard() {
  local address
  for address in $(kept "$1 | .[].url" "${2:-}"); do
    ask_github reply.json --retry 3 --request DELETE "$address"
  done
}

# Uploads the archive, and then removes what is left of other sources.
keep() {
  for _ in 1 2 3; do
    upload "$1"
    read_kept
    if [[ $(build_state) == ready ]]; then
      discard '. - of_this_source'
      return 0
    fi
    discard 'map(select(.name == $name))' "$1"
  done
  return 1
}
