# Tests on Linux, Windows and macOS, and publishes a release for each tag such as v0.2.0.
name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    # Its chromium is a package like Debian's. Ubuntu's is a snap.
    container: rust:1.95-bookworm
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: git config --global --add safe.directory "$PWD" && rustup component add clippy rustfmt
      - run: .ci/run

  windows:
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      # The runner has no graphics card, and the tests draw.
      - uses: ssciwr/setup-mesa-dist-win@v2
      - run: cargo test --locked

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      # Nothing is drawn without a window on macOS, so these are the tests that take no pictures.
      - run: cargo test --locked --lib --bins
      - run: cargo run --locked -- test tests/api tests/reload
      - if: github.ref_type == 'tag'
        run: tools/players macos
      - if: github.ref_type == 'tag'
        uses: actions/upload-artifact@v4
        with:
          name: macos-player
          path: target/players/macos

  release:
    if: github.ref_type == 'tag'
    needs: [linux, windows, macos]
    # The oldest that is offered, since a program needs a C library as new as the one that it was built with.
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/download-artifact@v4
        with:
          name: macos-player
          path: target/players/macos
      - run: chmod +x target/players/macos/orrery && tools/release
      - run: gh release create "$GITHUB_REF_NAME" --notes-file CHANGELOG.md target/orrery-*
        env:
          GH_TOKEN: ${{ github.token }}
