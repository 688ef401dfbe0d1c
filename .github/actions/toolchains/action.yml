name: Toolchains
description: The oldest Rust that Querent supports, and a Node that runs pi

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
        rustup default 1.95
    - uses: actions/setup-node@v4
      with:
        node-version: 22
    - uses: Swatinem/rust-cache@v2
