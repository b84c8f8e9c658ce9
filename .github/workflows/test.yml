name: Build and test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep line ends as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # The version comes from the tags.
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod

      - if: runner.os == 'Linux'
        run: make program test-portable

      - if: runner.os == 'macOS'
        run: |
          brew install direnv fish git-crypt
          make app
          .ci/portable-tests

      - if: runner.os == 'Windows'
        run: |
          go build -tags novulkan -o bin/quay.exe ./cmd/quay
          .ci/portable-tests
