# The macOS and Windows jobs have not been run yet.
name: CI
on: [push, pull_request]
permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  linux:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        script: [.ci/run, scripts/check-slow games, scripts/check-packages, scripts/check-platforms]
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: scripts/install-tools
      - run: ${{ matrix.script }}

  windows:
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install $env:RUSTUP_TOOLCHAIN --profile minimal --component clippy,rustfmt
      - run: cargo test --workspace --locked

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: cargo test --workspace --locked
      - name: Apple's compiler over our MSL
        run: |
          cargo xtask build --targets msl --out-dir target/msl/packages -p example-game
          cargo xtask build --targets msl --out-dir target/msl/probes probes/bindings probes/pinned/msl_*.wgsl
          find target/msl -name '*.metal' -print0 | xargs -0 -n 1 xcrun -sdk macosx metal -fsyntax-only
