name: Downloads

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        system: [linux, windows, macos]
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - if: matrix.system == 'windows'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq nsis
      - run: python3 installers/build.py ${{ matrix.system }} dist
        shell: bash -el {0} # which puts micromamba on the path
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/storycut-*
          compression-level: 0

  check:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, system: linux }
          - { os: windows-2025, system: windows }
          - { os: macos-15, system: macos }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: ${{ matrix.system }}
          path: dist
      - run: bash installers/check.sh dist/storycut-*
        shell: bash

  release:
    if: github.ref_type == 'tag'
    needs: check
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: |
          sha256sum storycut-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" storycut-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
