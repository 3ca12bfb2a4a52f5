# Builds and tests all that a release has. For a tag, it attaches that to a draft of the release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

jobs:
  packs:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: rustup toolchain install --profile minimal "$RUSTUP_TOOLCHAIN"
      - run: cargo test --locked
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$(target/debug/fuelgauge --version)" = "fuelgauge ${GITHUB_REF_NAME#v}"
      - run: FUELGAUGE_HOME=target/tmp/home packaging/build-packs.sh target/debug/fuelgauge dist
      - uses: actions/upload-artifact@v4
        with:
          name: packs
          path: dist

  command:
    needs: packs
    strategy:
      fail-fast: false
      matrix:
        # A build for Linux needs a glibc as recent as its builder's, so these are the oldest on offer.
        host: [ubuntu-22.04, ubuntu-22.04-arm, macos-14, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.host }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v4
        with:
          name: packs
          path: dist
      - run: rustup toolchain install --profile minimal "$RUSTUP_TOOLCHAIN"
      - run: python3 -m pip install --requirement packaging/requirements.txt
      - name: Test the golden figures
        run: packaging/check-figures.sh dist --release
      - run: packaging/build-wheel.sh dist
      - run: packaging/check-wheels.sh dist
      - name: Build and try the server's image
        if: runner.os == 'Linux'
        run: |
          docker build --file packaging/Dockerfile --tag fuelgauge dist
          export POSTGRES_PASSWORD=trial FUELGAUGE_TOKEN=trial FUELGAUGE_ADMIN_TOKEN=trial-admin
          docker compose --file packaging/compose.yaml up --wait
          curl --fail-with-body --header "X-Auth-Token: trial" --json '{"language_id": 71, "source_code": "print(1)"}' \
            "http://127.0.0.1:2358/submissions?wait=true" | grep Accepted
          docker save fuelgauge | gzip >"dist/fuelgauge-image-$(uname -m).tar.gz"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.host }}
          path: |
            dist
            !dist/fuelgauge?toolchains*

  attach:
    needs: command
    if: github.ref_type == 'tag'
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: cp packaging/compose.yaml dist
      - run: sha256sum -- * >../SHA256SUMS
        working-directory: dist
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
