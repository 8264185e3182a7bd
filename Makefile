GOLANGCI_VERSION := 2.12.2
GOLANGCI := bin/lint-$(GOLANGCI_VERSION)/bin/golangci-lint
# Its cache holds full paths, so one that checkouts share gives findings in another checkout's files.
export GOLANGCI_LINT_CACHE := $(abspath bin/lint-cache)
MCP_CLIENT := internal/e2e/testdata/mcpclient
WIDGETS := browser/testdata/widgets
PEERS := internal/e2e/testdata/peers

.PHONY: build demo test trial jobs tasks servers clients risk bench soak fuzz live lint dist check-deb check-wayland check-windows

build:
	@.ci/packages build
	go build -o bin/chaperone ./cmd/chaperone

demo:
	@.ci/packages demo
	@$(MAKE) --no-print-directory build
	bin/chaperone demo

# The end-to-end tests build the program too; building it first keeps the minutes
# that Fyne takes out of their time limit. The ci tag spares a second build of
# Fyne's GL driver. -p 1 keeps compilers from starving tests that drive a screen,
# so all is compiled before, on every core.
test:
	@.ci/packages test
	@$(MAKE) --no-print-directory $(MCP_CLIENT)/node_modules
	@$(MAKE) --no-print-directory build
	go build -race -tags ci ./...
	go test -race -tags ci -p 1 -timeout 15m ./...

# The checks that are too slow, or need too much, for every change.
trial:
	@.ci/packages trial
	@$(MAKE) --no-print-directory build $(MCP_CLIENT)/node_modules $(WIDGETS)/node_modules
	TRIAL_SIZE=100 go test -count 1 -tags trial -timeout 40m -p 1 -v -run Trial ./computer ./browser
	TRIAL_SIZE=50 go test -count 1 -tags trial -timeout 20m -v -run 'Calc|Killed|Disk' ./internal/e2e
	go test -count 1 -tags trial -timeout 20m -run '^TestCareless' ./internal/e2e

# Two everyday jobs, in a wiki and a spreadsheet, and the cards that they take.
jobs:
	@.ci/packages trial
	@$(MAKE) --no-print-directory build
	go test -count 1 -tags trial -timeout 15m -v -run '^TestJob' ./internal/e2e

# Everyday tasks in real web applications and widgets, proved by their own data.
tasks:
	@.ci/packages $@
	@$(MAKE) --no-print-directory build $(WIDGETS)/node_modules
	go test -count 1 -tags trial -timeout 15m -v -run '^TestTasks' ./internal/e2e

# The real llama.cpp and Ollama, with a tiny model that the test writes. They come by micromamba.
servers: bin/llama.cpp bin/ollama
	@.ci/packages test
	@$(MAKE) --no-print-directory build
	go test -count 1 -tags trial -timeout 15m -v -run '^TestRealServer' ./internal/e2e

clients: bin/clients
	@.ci/packages test
	@$(MAKE) --no-print-directory build
	go test -count 1 -tags trial -timeout 15m -v -run '^TestRealClient' ./internal/e2e

bin/clients:
	npm install --prefix $@ --no-audit --no-fund --no-package-lock @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 @google/gemini-cli@0.72.0

bin/llama.cpp:
	micromamba create -q -y -p "$(abspath $@)" -c conda-forge 'llama.cpp=9222=cpu*'

bin/ollama:
	micromamba create -q -y -p "$(abspath $@)" -c conda-forge 'ollama=0.24.0=cpu*'

# How often a click is asked about, on the labelled clicks in the folder DATA.
risk:
	@.ci/packages test
	RISK_DATA="$(abspath $(DATA))" go test -count 1 -tags risk -timeout 30m -v -run '^TestRisk' ./internal/e2e

# Chaperone's speed beside that of other tools. It wants an otherwise idle machine.
bench:
	@.ci/packages $@
	@$(MAKE) --no-print-directory build $(PEERS)/node_modules $(WIDGETS)/node_modules
	go test -count 1 -tags bench -timeout 40m -v -run '^TestBench' ./internal/e2e

# Long runs, and faults in mid-run.
soak:
	@.ci/packages test
	@$(MAKE) --no-print-directory build $(MCP_CLIENT)/node_modules
	go test -count 1 -tags soak -timeout 60m -v -run '^Test(Soak|Fault)' ./internal/e2e

fuzz:
	for package in agent/tool agent/model/script browser/guard browser/internal/write consent/internal/words internal/config internal/history; do \
		for target in $$(go test -list '^Fuzz' ./$$package | grep '^Fuzz'); do \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime 1m ./$$package || exit 1; \
		done; \
	done

# The driver and the built program under this system's GNOME, and then under the newer
# GNOME and KWin of a Debian 13 root. It needs root.
WAYLAND_TEST := E2E_PROGRAM="$(abspath bin/chaperone)" go test -count 1 -p 1 -tags gnome -timeout 40m -v
WAYLAND_PACKAGES := ./computer ./internal/testkit/screentest ./internal/e2e
check-wayland:
	@.ci/packages $@
	@.ci/debian13 .ci/packages debian13-wayland
	@$(MAKE) --no-print-directory build
	$(WAYLAND_TEST) -run '^Test(Wayland|GNOME)' -skip KWin $(WAYLAND_PACKAGES)
	$(WAYLAND_TEST) -run '^Test(Wayland|GNOME)' -exec "$(abspath .ci/debian13)" $(WAYLAND_PACKAGES)

# A short real task for the model of your settings, or of the file in CONFIG. It
# uses your key, and your provider bills it.
live:
	@.ci/packages test
	@$(MAKE) --no-print-directory build
	CHAPERONE_LIVE=1 CHAPERONE_LIVE_CONFIG="$(abspath $(CONFIG))" go test -count 1 -timeout 20m -v -run '^TestLive$$' ./internal/e2e

dist:
	.ci/dist

# This sets up a clean Debian root, which takes minutes.
check-deb:
	.ci/$@

# This builds the Windows package, and tries it, the driver and the browser under Wine.
check-windows:
	.ci/$@

# Other systems have no C compiler here, so the packages that need Fyne are only
# type-checked for them, and the rest vetted.
lint: $(GOLANGCI)
	@.ci/packages lint
	@$(MAKE) --no-print-directory .ci/javascript/node_modules
	.ci/javascript/check
	go test -count 1 -tags typecheck ./internal/testkit/typecheck
	go vet ./...
	$(GOLANGCI) run ./...
	@for system in windows darwin; do \
		echo "GOOS=$$system go vet"; \
		export GOOS=$$system CGO_ENABLED=0; \
		go vet $$(go list -e -f '{{.ImportPath}} {{.Deps}} {{.TestImports}} {{.XTestImports}}' ./... | \
			grep -v 'fyne.io/fyne' | cut -d ' ' -f 1) || exit 1; \
	done

# conda-forge has it built, which saves minutes.
$(GOLANGCI):
	{ command -v micromamba >/dev/null && \
		micromamba create -q -y -p "$(abspath $(@D)/..)" -c conda-forge golangci-lint=$(GOLANGCI_VERSION); } || \
		GOBIN="$(abspath $(@D))" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION)

# An MCP client that shares no code with ours, the trial's widgets, the benchmark's peers, and the linters for JavaScript.
%/node_modules: %/package-lock.json
	cd $* && npm ci --ignore-scripts --no-audit --no-fund
	touch $@
