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

  claude:
    # Later Ubuntus do not let a user make the network namespace that it runs in.
    runs-on: ubuntu-22.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/toolchains
      - run: scripts/test-hosts claude-plugin && scripts/test-upgrade claude

  package:
    if: github.ref_type == 'tag'
    needs: [test, claude]
    strategy:
      matrix:
        # One for each system in packaging/manifest.ts.
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/toolchains
      - run: scripts/package
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes tmux
          # The chroot needs a user namespace.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          scripts/check-installs
      - if: runner.os == 'macOS'
        run: brew install tmux && scripts/check-installs archive npm
      - if: runner.os == 'Windows'
        run: npm install --global --offline ./target/dist/*.tgz && querent --version
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/dist
