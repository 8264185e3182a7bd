name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test-linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: .ci/run

  test-portable:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: .ci/portable
      - name: Test the driver on the runner's own desktop
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Add-Type -AssemblyName System.Windows.Forms
          $size = [System.Windows.Forms.Screen]::PrimaryScreen.Bounds
          $env:CHAPERONE_TEST_SCREEN = "$($size.Width)x$($size.Height)@96"
          go test -p 1 ./internal/winjob ./computer/screen/win32 ./internal/testkit/screentest

  self-test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Install OpenGL, which the Windows runner lacks
        if: runner.os == 'Windows'
        run: |
          /c/msys64/usr/bin/pacman -Sy --noconfirm mingw-w64-x86_64-mesa
          echo MESA_DIR=/c/msys64/mingw64/bin >>"$GITHUB_ENV"
      - run: .ci/self-test
        env:
          MAC_WITHOUT_GPU: ${{ runner.os == 'macOS' && 'yes' || '' }}

  # The oldest runner gives the widest range of glibc.
  dist-linux:
    runs-on: ubuntu-22.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: .ci/dist linux
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist/

  dist-windows:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Build, and sign if there is a certificate
        env:
          CERTIFICATE: ${{ github.event_name == 'push' && secrets.WINDOWS_CERT || '' }}
          WINDOWS_CERT_PASSWORD: ${{ github.event_name == 'push' && secrets.WINDOWS_CERT_PASSWORD || '' }}
          WINDOWS_TIMESTAMP_URL: ${{ vars.WINDOWS_TIMESTAMP_URL }}
        run: |
          if [ -n "$CERTIFICATE" ]; then
            export WINDOWS_CERT_FILE="$RUNNER_TEMP/certificate.pfx"
            printf %s "$CERTIFICATE" | base64 --decode >"$WINDOWS_CERT_FILE"
          fi
          .ci/dist windows
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/

  dist-macos:
    runs-on: macos-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Build, and sign and notarise if there are credentials
        env:
          CERTIFICATE: ${{ github.event_name == 'push' && secrets.MACOS_CERT || '' }}
          CERTIFICATE_PASSWORD: ${{ github.event_name == 'push' && secrets.MACOS_CERT_PASSWORD || '' }}
          APPLE_ID: ${{ github.event_name == 'push' && secrets.APPLE_ID || '' }}
          APPLE_TEAM_ID: ${{ github.event_name == 'push' && secrets.APPLE_TEAM_ID || '' }}
          APPLE_APP_PASSWORD: ${{ github.event_name == 'push' && secrets.APPLE_APP_PASSWORD || '' }}
        run: |
          if [ -n "$CERTIFICATE" ]; then
            keychain="$RUNNER_TEMP/signing.keychain-db"
            password=$(uuidgen)
            printf %s "$CERTIFICATE" | base64 --decode >"$RUNNER_TEMP/certificate.p12"
            security create-keychain -p "$password" "$keychain"
            security set-keychain-settings -t 7200 "$keychain"
            security unlock-keychain -p "$password" "$keychain"
            security import "$RUNNER_TEMP/certificate.p12" -k "$keychain" -P "$CERTIFICATE_PASSWORD" -T /usr/bin/codesign
            security set-key-partition-list -S apple-tool:,apple: -k "$password" "$keychain" >/dev/null
            security list-keychains -d user -s "$keychain"
            export MACOS_IDENTITY="Developer ID Application"
          fi
          make dist
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/
