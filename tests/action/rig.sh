# The servers, stand-ins and checks of tests/action/run, which sets root, work and program.
# shellcheck shell=bash disable=SC2154

action=maker/feedzone
today=2026-03-10
releases_port=8000

lay_out() {
  mkdir -p action bin rust data home built
  cp -r "$root"/{.github,action.yml,Cargo.toml,Cargo.lock,LICENSE,functions,shared,infra} action/
  # In place of the program itself, which would take a minute to pack.
  printf '#!/bin/sh\nexec "%s" "$@"\n' "$program" >built/feedzone
  chmod +x built/feedzone
  make_releases "site/$action/releases/download"
  make_cargo
  make_gh
  # The runners' PATH has the system's programs and these, but never this machine's Rust.
  for tool in act curl git jq xz; do ln -s "$(command -v "$tool")" bin/; done
}

make_releases() {
  local target
  for target in x86_64 aarch64; do
    "$root/.github/scripts/pack" built "$target-unknown-linux-gnu" "$1/v1.0.0"
  done
  "$root/.github/scripts/complete-release" "$action" v1.0.0 "$1/v1.0.0"
  cp "$1/v1.0.0/feedzone.yml" .
  # Zeros at its end leave the archive usable, so nothing but the checksum can stop it.
  cp -r "$1/v1.0.0" "$1/tampered"
  truncate --size +512 "$1"/tampered/*.tar.xz
  mkdir "$1/incomplete" "$1/other-systems"
  cp "$1/v1.0.0/SHA256SUMS" "$1/incomplete/"
  grep -v linux "$1/v1.0.0/SHA256SUMS" >"$1/other-systems/SHA256SUMS"
}

# While it builds, it runs the script `compiler`.
make_cargo() {
  touch builds
  compiler :
  cat >rust/cargo <<END
#!/bin/bash -e
if [[ \$1 == --version ]]; then echo "cargo 1.999.0"; exit; fi
echo "\$GITHUB_JOB \$*" >>$work/builds
env >$work/build-environment
source $work/compiler
install -D $work/built/feedzone "\${*: -1}/action/feedzone"
END
  chmod +x rust/cargo
}

compiler() { echo "$1" >compiler; }

# Its one repository is a folder, and so is its one release.
make_gh() {
  cat >bin/gh <<END
#!/bin/bash
echo "\$*" >>$work/gh-calls
case "\$1 \$2" in
  "repo view") test -d $work/template.git ;;
  "repo create") git init --quiet --bare $work/template.git ;;
  "repo clone") git clone --quiet $work/template.git "\$4" ;;
  "release view") test -d $work/published ;;
  "release create") mkdir $work/published ;&
  "release upload") for file; do [[ ! -f \$file ]] || cp "\$file" $work/published; done ;;
esac
END
  chmod +x bin/gh
}

start_servers() {
  python3 -m http.server --bind 127.0.0.1 --directory site "$releases_port" &>releases.log &
  servers+=($!)
  mkfifo orders answers
  "$(dirname "$program")/examples/action" "$today" <orders >answers &
  servers+=($!)
  exec 3>orders 4<answers
  order look
  github=$(jq -r .github <<<"$state")
  token=$(jq -r .token <<<"$state")
  intervals=$(jq -r .intervals <<<"$state")
  key=$(jq -r .key <<<"$state")
  curl -sf --retry 30 --retry-delay 1 --retry-connrefused "http://127.0.0.1:$releases_port" >/dev/null ||
    fail "the releases server did not start: $(cat releases.log)"
}

# Gives the stand-ins an order (tests/standins/examples/action.rs), and sets `state` to their answer.
order() {
  echo "$*" >&3
  read -r state <&4
}

# Usage: holds JQ_CONDITION
holds() { jq --exit-status "$1" <<<"$state" >/dev/null; }

# Usage: run_act EVENT PAYLOAD ACT_ARGUMENT...
# With `no_rust` set, it is as on ubuntu-slim. With `log` set, it may run beside another.
run_act() {
  local home path=$work/bin:/usr/bin:/bin
  [[ -n ${no_rust:-} ]] || path=$work/rust:$path
  home=$(mktemp -d "$work/home/XXXX")
  echo "$2" >"$home/event.json"
  env -i PATH="$path" HOME="$home" ACT_DISABLE_VERSION_CHECK=1 DOCKER_HOST="unix://$work/none.sock" \
    act "$1" --eventpath "$home/event.json" --no-cache-server --action-offline-mode --container-daemon-socket - \
    --platform ubuntu-slim=-self-hosted --platform ubuntu-24.04=-self-hosted \
    --secret GITHUB_TOKEN="$token" "${@:3}" >"${log:-act.log}" 2>&1
}

# Usage: run_workflow REF EVENT [PAYLOAD]
# It runs the file that `workflow` names, or else the release's.
run_workflow() {
  local status=0
  sed "s|$action@v1.0.0|$action@$1|" "${workflow:-feedzone.yml}" >data/feedzone.yml
  run_act "$2" "${3:-"{}"}" --directory "$work/data" --workflows feedzone.yml \
    --local-repository "$action@$1=$work/action" --secret INTERVALS_KEY="$key" \
    --env GITHUB_REPOSITORY=athlete/data --env GITHUB_SERVER_URL="http://127.0.0.1:$releases_port" \
    --env GITHUB_API_URL="$github" --env GITHUB_GRAPHQL_URL="$github/graphql" \
    --env RUNNER_ENVIRONMENT=github-hosted \
    --env INTERVALS_BASE_URL="$intervals" --env FEEDZONE_NOW="${today}T11:00:00Z" || status=$?
  [[ -n ${log:-} ]] || order look
  return "$status"
}

scenario() { echo "- $1"; }

# Usage: expect WHAT COMMAND...
expect() {
  if "${@:2}"; then return; fi
  # Without act's complaints that it is in no git repository.
  grep -vE "repository does not exist|inside a git repository" act.log >&2
  echo "$state" >&2
  fail "expected $1"
}

not() { ! "$@"; }

# Usage: eventually COMMAND...
eventually() {
  for _ in {1..600}; do
    if "$@"; then return; fi
    sleep 0.1
  done
  return 1
}

logged() { grep -qsF "$1" "${2:-act.log}"; }

builds_are() { (($(wc -l <builds) == $1)); }

synced() { holds '.new_requests > 0'; }

one_job() { logged "[feedzone/feedzone]" && not logged "[feedzone/Build"; }
