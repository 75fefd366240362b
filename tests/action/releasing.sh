# This project's release workflow. Its builds are a job that succeeds for the targets given to `release`.
# shellcheck shell=bash disable=SC2016,SC2154

version=$(sed -n 's/^version = "\(.*\)"/\1/p' action/Cargo.toml)
mkdir artifacts download
cat >build-job <<END
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix: { target: [x86_64-unknown-linux-gnu, aarch64-apple-darwin] }
    steps:
      - run: grep \${{ matrix.target }} $work/targets && $root/.github/scripts/pack $work/built \${{ matrix.target }} $work/artifacts
END
sed -i -e '/uses: .*build.yml/ { r build-job' -e 'd }' action/.github/workflows/release.yml
cat >download/action.yml <<END
name: download
description: Stands in for actions/download-artifact
inputs: { path: { description: path }, merge-multiple: { description: merge } }
runs:
  using: composite
  steps: [{ shell: bash, run: "cp -r $work/artifacts \${{ inputs.path }}" }]
END

# Usage: release TAG BUILT_TARGET...
release() {
  echo "${@:2}" >targets
  rm -f artifacts/*
  run_act push "{\"ref\": \"refs/tags/$1\"}" --directory "$work/action" --workflows .github/workflows/release.yml \
    --local-repository "$(grep -om 1 'actions/download-artifact@.*' action/.github/workflows/release.yml)=$work/download" \
    --env GITHUB_REPOSITORY="$action" --secret TEMPLATE_TOKEN="$token"
}

published() { grep -qF "feedzone-$1.tar.xz" published/SHA256SUMS && test -f "published/feedzone-$1.tar.xz"; }

template_git() { git --git-dir template.git "$@"; }

scenario "nothing is released under a wrong tag, or without the program for Linux"
expect "a failure" not release v99.0.0 x86_64-unknown-linux-gnu aarch64-apple-darwin
expect "a failure" not release "v$version" aarch64-apple-darwin
expect "the reason" logged "no release without the program for x86_64 Linux"
expect "no release and no template" test ! -e published -a ! -e template.git

scenario "a failure on macOS withholds neither Linux nor the template"
expect "a failure" not release "v$version" x86_64-unknown-linux-gnu
expect "Linux" published x86_64-unknown-linux-gnu
expect "no macOS" not published aarch64-apple-darwin
expect "the release's workflow in the template" cmp published/feedzone.yml <(template_git show HEAD:.github/workflows/feedzone.yml)
expect "its own link" grep -qF 'template_owner=maker&template_name=feedzone-template&' <(template_git show HEAD:README.md)
expect "no placeholder" not template_git grep -qE 'OWNER|REF\b|NEW_REPOSITORY' HEAD

scenario "running it again adds the missing program"
expect success release "v$version" x86_64-unknown-linux-gnu aarch64-apple-darwin
expect "macOS" published aarch64-apple-darwin
expect "no second commit" test "$(template_git rev-list --count HEAD)" = 1

scenario "the next release updates the template"
sed -i 's/^version = .*/version = "99.0.0"/' action/Cargo.toml
expect success release v99.0.0 x86_64-unknown-linux-gnu aarch64-apple-darwin
expect "a second commit" test "$(template_git rev-list --count HEAD)" = 2
expect "one creation" test "$(grep -c '^repo create' gh-calls)" = 1
