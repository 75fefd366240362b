# The servers, stand-ins and checks of tests/action/run, which sets root, kit, work and program.
# shellcheck shell=bash disable=SC2154

action=maker/feedzone
token=actions-token
releases_port=8000

lay_out() {
  mkdir -p action bin cache data home built
  cp -r "$root"/{action.yml,Cargo.toml,Cargo.lock,functions,shared,infra} action/
  cp "$program" built/feedzone
  # Only to make the archive quicker to pack and unpack.
  strip built/feedzone 2>/dev/null || true
  make_releases "site/$action/releases/download"
  make_cargo
  make_gh
  make_cache_action restore "if [[ -d $work/cache/\$KEY ]]; then cp -a $work/cache/\$KEY/. \"\$FOLDER\"; echo cache-hit=true >>\"\$GITHUB_OUTPUT\"; fi"
  make_cache_action save "cp -a \"\$FOLDER\" $work/cache/\$KEY"
}

make_releases() {
  local target
  target=$(uname -m)-unknown-linux-gnu
  "$root/.github/scripts/pack" built "$target" "$1/v1.0.0"
  "$root/.github/scripts/complete-release" "$action" v1.0.0 "$1/v1.0.0"
  cp "$1/v1.0.0/feedzone.yml" .
  # Zeros at its end leave the archive usable, so nothing but the checksum can stop it.
  cp -r "$1/v1.0.0" "$1/tampered"
  truncate --size +512 "$1/tampered/feedzone-$target.tar.gz"
  mkdir "$1/incomplete"
  cp "$1/v1.0.0/SHA256SUMS" "$1/incomplete/"
}

make_cargo() {
  touch builds
  cat >bin/cargo <<END
#!/bin/bash
if [[ \$1 == --version ]]; then echo "cargo 1.999.0"; exit; fi
echo "\$*" >>$work/builds
env >$work/build-environment
install -D $work/built/feedzone "\${*: -1}/release/feedzone"
END
  chmod +x bin/cargo
}

# Its one repository is a folder.
make_gh() {
  mkdir gh-bin
  cat >gh-bin/gh <<END
#!/bin/bash
echo "\$*" >>$work/gh-calls
case "\$1 \$2" in
  "repo view") test -d $work/template.git ;;
  "repo create") git init --quiet --bare $work/template.git ;;
  "repo clone") git clone --quiet $work/template.git "\$4" ;;
esac
END
  chmod +x gh-bin/gh
}

publish_template() {
  PATH="$work/gh-bin:$PATH" GH_TOKEN=$token "$root/.github/scripts/publish-template" "$action" "$1" >act.log 2>&1
}

template_git() { git --git-dir template.git "$@"; }

make_cache_action() {
  mkdir -p "cache-action/$1"
  cat >"cache-action/$1/action.yml" <<END
name: $1
description: Stands in for actions/cache/$1
inputs: { path: { description: path }, key: { description: key } }
outputs:
  cache-hit: { description: hit, value: "\${{ steps.copy.outputs.cache-hit }}" }
runs:
  using: composite
  steps:
    - id: copy
      shell: bash
      env: { FOLDER: "\${{ inputs.path }}", KEY: "\${{ inputs.key }}" }
      run: |
        $2
END
}

# Starts a server and waits for its first line, which is then in NAME.out.
serve() {
  "${@:2}" >"$1.out" 2>"$1.log" &
  servers+=($!)
  for _ in {1..600}; do
    if [[ -s $1.out ]]; then return; fi
    sleep 0.1
  done
  fail "the $1 server did not start: $(cat "$1.log")"
}

start_servers() {
  serve releases python3 -u -m http.server --bind 127.0.0.1 --directory site "$releases_port"
  serve github "$kit/github-standin" --root repositories --repo athlete/data --actions-token "$token"
  serve intervals "$kit/standin" --athlete "$kit/athletes/newcomer.json.gz"
  github=$(head -n 1 github.out)
  intervals=$(head -n 1 intervals.out)
  control=$(grep -oE '^http://[^/]+' intervals.out)/_kit
  key=$(curl -sSf "$control/info" | jq -r .api_key)
  now=$(curl -sSf "$control/info" | jq -r .now)
}

# Usage: run_workflow REF EVENT [PAYLOAD]
run_workflow() {
  local cache
  cache=$(grep -om 1 'actions/cache/restore@.*' action/action.yml)
  sed "s|$action@v1.0.0|$action@$1|" feedzone.yml >data/feedzone.yml
  echo "${3:-"{}"}" >event.json
  curl -sSf -X DELETE "$control/log" >/dev/null
  env -i PATH="$work/bin:$PATH" HOME="$work/home" ACT_DISABLE_VERSION_CHECK=1 \
    DOCKER_HOST="unix://$work/none.sock" \
    act "$2" --directory "$work/data" --workflows feedzone.yml --eventpath "$work/event.json" \
    --platform ubuntu-slim=-self-hosted --no-cache-server --action-offline-mode \
    --container-daemon-socket - \
    --local-repository "$action@$1=$work/action" \
    --local-repository "${cache/\/restore/}=$work/cache-action" \
    --secret GITHUB_TOKEN="$token" --secret INTERVALS_KEY="$key" \
    --env GITHUB_REPOSITORY=athlete/data --env GITHUB_SERVER_URL="http://127.0.0.1:$releases_port" \
    --env GITHUB_API_URL="$github" --env GITHUB_GRAPHQL_URL="$github/graphql" \
    --env INTERVALS_BASE_URL="$intervals" --env FEEDZONE_NOW="$now" >act.log 2>&1
}

scenario() { echo "- $1"; }

# Usage: expect WHAT COMMAND...
expect() {
  if "${@:2}"; then return; fi
  cat act.log >&2
  fail "expected $1"
}

not() { ! "$@"; }

logged() { grep -qF "$1" act.log; }

data_git() { git --git-dir repositories/athlete/data.git "$@"; }

commits_are() { [[ $(data_git rev-list --count main) == "$1" ]]; }

changed_last() { [[ -n $(data_git diff --name-only main~1 main -- "$1") ]]; }

builds_are() { (($(wc -l <builds) == $1)); }

requests_were_made() { curl -sSf "$control/log" | jq -e '.requests > 0' >/dev/null; }
