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
  engines:
    strategy:
      fail-fast: false
      matrix:
        godot: [4.3-stable, newest]
    name: engines, with Godot ${{ matrix.godot }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      # Ubuntu's Chromium is a snap, and the runner has Chrome. It has Firefox too.
      RUNBOX_BROWSER: google-chrome
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip

      - name: Install LÖVE, FFmpeg for Firefox, a display and what Qt needs
        run: |
          sudo --preserve-env=RUNBOX_BROWSER bash .ci/get-programs
          sudo "$(command -v python)" -B -c 'import runpy; runpy.run_path("packaging/bootstrap.py")["ensure_system_libraries"]()'

      - name: Download Godot
        env:
          GH_TOKEN: ${{ github.token }}
          RELEASE: ${{ matrix.godot }}
        run: |
          cd "$RUNNER_TEMP"
          if [[ $RELEASE == newest ]]; then
            RELEASE=$(gh release list --repo godotengine/godot --json tagName --jq '.[].tagName' | grep '^4\..*-stable$' | sed 's/-stable$//' | sort -V | tail -n 1)-stable
          fi
          program=Godot_v${RELEASE}_linux.x86_64
          gh release download "$RELEASE" --repo godotengine/godot --pattern "$program.zip"
          unzip "$program.zip"
          echo "GODOT=$PWD/$program" >>"$GITHUB_ENV"

      - name: Test
        run: bash .ci/run engine

  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
        job: [test, build]
    name: ${{ matrix.job }} on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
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
        run: bash .ci/run lint quick slow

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
