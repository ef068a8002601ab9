name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc, ending: .exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: dualring${{ matrix.ending }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno install --frozen
      - run: deno task compile --target "$TARGET"
      - name: The tag is the program's version
        run: test "$("dist/release/$PROGRAM" --version)" = "dualring ${GITHUB_REF_NAME#v}"
      - name: Run the demo with the executable
        run: DUALRING_BIN="$GITHUB_WORKSPACE/dist/release/$PROGRAM" deno task demo
      - run: tar -czf "dualring-$TARGET.tar.gz" -C dist/release "$PROGRAM"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dualring-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          path: release
          merge-multiple: true
      - name: Publish the archives and their checksums
        working-directory: release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cp ../scripts/install.sh .
          sha256sum dualring-*.tar.gz install.sh > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" ./* --verify-tag --notes-file ../CHANGELOG.md
