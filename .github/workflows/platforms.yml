# Tests on Linux, Windows and macOS, and publishes the archives when a version is tagged.
# This has been checked with actionlint, but has not been run on GitHub.
name: Platforms

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*' && .ci/run

  # These builds are slow, so they wait for a tag or a request.
  build:
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: ./dev dist && ./dev platforms
      # An artifact would lose the programs' modes.
      - run: tar -cf built.tar dist/*.zip build-dist/*/bin
      - uses: actions/upload-artifact@v4
        with:
          name: built
          path: built.tar

  run:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, platform: windows-x86_64 }
          - { os: macos-latest, platform: macos-arm64 }
          - { os: macos-15-intel, platform: macos-x86_64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: built
      - run: tar -xf built.tar
      - run: tests/dist/archive.sh ${{ matrix.platform }} env
      - run: tests/dist/suites.sh ${{ matrix.platform }} env

  publish:
    if: github.ref_type == 'tag'
    needs: [test, run]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: built
      - run: tar -xf built.tar && gh release create "$GITHUB_REF_NAME" dist/*.zip --generate-notes
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
