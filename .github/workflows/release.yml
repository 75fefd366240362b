name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  build:
    name: Build for ${{ matrix.target }}
    strategy:
      matrix:
        include:
          # A newer Ubuntu would give a program that ubuntu-slim's C library cannot run.
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-latest, target: x86_64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    permissions:
      contents: read
    env:
      TARGET: ${{ matrix.target }}
      # The Windows runner has no NASM, which the TLS library would otherwise need.
      AWS_LC_SYS_PREBUILT_NASM: "1"
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Check that the tag is the version in Cargo.toml
        run: grep -F "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml | grep ^version
      - name: Install Rust
        run: .github/scripts/use-rust --target "$TARGET"
      - run: cargo build --locked --release --package feedzone --target "$TARGET"
        env:
          FEEDZONE_ACTION: ${{ github.repository }}@${{ github.ref_name }}
      - run: .github/scripts/pack "target/$TARGET/release" "$TARGET" dist
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  publish:
    name: Publish
    needs: build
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
      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          link=$(.github/scripts/template-link "$GITHUB_REPOSITORY")
          gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes \
            --notes "**[Set up feedzone]($link)** in a private repository of your own."

  # After the release, so that no copy names a release that does not exist.
  template:
    name: Publish the template repository
    needs: publish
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
