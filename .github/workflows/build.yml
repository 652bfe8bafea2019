name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: astral-sh/setup-uv@v7
      - run: ./run check

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, windows-11-arm, macos-15, macos-15-intel]
        python: ["3.14"]
        versions: [highest]
        include:
          - { os: ubuntu-24.04, python: "3.11", versions: lowest-direct }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      UV_PYTHON: ${{ matrix.os == 'windows-11-arm' && 'cpython-3.14-windows-aarch64' || matrix.python }}
      UV_RESOLUTION: ${{ matrix.versions }}
    steps:
      - uses: actions/checkout@v6
      - uses: astral-sh/setup-uv@v7
      - run: ./run test

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, windows-11-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      UV_PYTHON: ${{ matrix.os == 'windows-11-arm' && 'cpython-3.14-windows-aarch64' || '3.14' }}
      # The runner's own Python may need a newer system than Fitboard does.
      UV_MANAGED_PYTHON: "1"
    steps:
      - uses: actions/checkout@v6
      - uses: astral-sh/setup-uv@v7
      - if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - run: ./run package --download

      - name: Install the download and use it (Linux)
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq xvfb shared-mime-info ./dist/Fitboard-*.deb
          grep 'application/x-fitboard' /usr/share/mime/globs2
          xvfb-run --auto-servernum uv run --no-project tools/check_package.py fitboard

      - name: Install the download and use it (Windows)
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process (Get-Item dist/Fitboard-*.exe).FullName -ArgumentList /S -Wait
          Get-Item HKCU:\Software\Classes\Fitboard.Board\shell\open\command
          $folder = "$env:LOCALAPPDATA\Programs\Fitboard"
          uv run --no-project tools/check_package.py "$folder\fitboard-console.exe" "$folder\Fitboard.exe"

      - name: Install the download and use it (macOS)
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/Fitboard-*.dmg -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Fitboard.app" /Applications/Fitboard.app
          codesign --verify --deep --strict /Applications/Fitboard.app
          uv run --no-project tools/check_package.py /Applications/Fitboard.app/Contents/MacOS/fitboard

      - uses: actions/upload-artifact@v6
        with:
          name: Fitboard-${{ matrix.os }}
          path: dist/Fitboard-*
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [check, test, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Draft a release with the downloads
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes Fitboard-*
