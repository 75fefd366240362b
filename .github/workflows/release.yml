name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  version:
    name: Check that the tag is the version in Cargo.toml
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: grep -F "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml | grep ^version

  build:
    name: Build
    needs: version
    uses: ./.github/workflows/build.yml
    permissions:
      contents: read

  # With the programs that were built. Running a failed build again adds its program.
  publish:
    name: Publish
    needs: [version, build]
    if: ${{ !cancelled() && needs.version.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write # creates the release
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: .github/scripts/complete-release "$GITHUB_REPOSITORY" "$GITHUB_REF_NAME" dist
      - run: .github/scripts/publish-release "$GITHUB_REPOSITORY" "$GITHUB_REF_NAME" dist
        env:
          GH_TOKEN: ${{ github.token }}

  # After the release, so that no copy names a release that does not exist.
  template:
    name: Publish the template repository
    needs: publish
    if: ${{ !cancelled() && needs.publish.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: .github/scripts/publish-template "$GITHUB_REPOSITORY" "$GITHUB_REF_NAME"
        env:
          # The workflow's own token can write neither another repository nor a workflow file.
          GH_TOKEN: ${{ secrets.TEMPLATE_TOKEN }}
