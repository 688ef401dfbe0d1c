name: CI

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
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/toolchains
      - if: runner.os != 'Windows'
        run: scripts/test && scripts/test-upgrade
      # The tests that drive a terminal or a browser need Unix.
      - if: runner.os == 'Windows'
        run: |
          cargo clippy --workspace --tests --locked -- -D warnings
          cargo test --workspace --locked --no-fail-fast
          id=$(cargo run --quiet -- demo --no-wait --json | jq -r .id)
          cargo run --quiet -- answer "$id" db=SQLite
          cargo run --quiet -- wait "$id" | grep SQLite

  archive:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      matrix:
        # The older Ubuntu, so that the binary runs on older systems.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/toolchains
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ runner.os }}
          path: |
            target/dist/*.tar.gz
            target/dist/bin

  npm:
    needs: archive
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/toolchains
      - uses: actions/download-artifact@v4
        with:
          pattern: archive-*
          merge-multiple: true
          path: built
      - run: |
          chmod +x built/bin/*/*
          scripts/package --binary built/bin/linux-x64/querent --with built/bin
          sudo apt-get install --yes tmux
          scripts/check-installs
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: target/dist/*.tgz
