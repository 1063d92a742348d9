name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
    inputs:
      upload:
        description: Keep the builds for download (read packaging/NOTICES.md first)
        type: boolean
        default: false

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
        job: [test, build]
    name: ${{ matrix.job }} on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip

      - name: Install what Qt needs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb xdotool imagemagick
          sudo "$(command -v python)" -B -c 'import runpy; runpy.run_path("packaging/bootstrap.py")["ensure_system_libraries"]()'

      - name: Test
        if: matrix.job == 'test'
        run: bash .ci/run

      - name: Build
        if: matrix.job == 'build'
        run: |
          python -m pip install ".[build]"
          python packaging/standalone.py
          dist/runbox-desktop/runbox --version

      - name: Drive each way of installing
        if: matrix.job == 'build' && runner.os == 'Linux'
        run: python packaging/check_install.py wheel git standalone

      # An upload hands the build on, so it happens only when asked for. The tar keeps links and execute bits.
      - name: Pack
        if: matrix.job == 'build' && inputs.upload
        run: |
          folder=runbox-desktop
          if [[ $RUNNER_OS == macOS ]]; then folder="Runbox Desktop.app"; fi
          tar -czf "runbox-desktop-$RUNNER_OS.tar.gz" -C dist "$folder"
      - uses: actions/upload-artifact@v4
        if: matrix.job == 'build' && inputs.upload
        with:
          name: runbox-desktop-${{ runner.os }}
          path: runbox-desktop-*.tar.gz
          if-no-files-found: error
