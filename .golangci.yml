version: "2"
run:
  timeout: 15m
  build-tags:
    - bench
    - gnome
    - risk
    - soak
    - trial
    - typecheck
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      exclude-functions:
        - golang.org/x/sys/windows.CloseHandle
    misspell:
      mode: restricted
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofumpt
  settings:
    gofumpt:
      module-path: chaperone
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
