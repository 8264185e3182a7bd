package config

import (
	"slices"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/browser"
	"chaperone/computer"
	"chaperone/consent"
)

func TestListsCopiedFromADocumentMeanWhatTheySay(t *testing.T) {
	blocked := func(s *Settings) { s.Browser.BlockedURLs = []string{"a.test", "*.b.test"} }
	apps := func(s *Settings) { s.Computer.PrivateApps = []string{"Signal", "Proton Mail"} }
	for text, change := range map[string]func(*Settings){
		"browser: {blocked_urls: [“a.test”, ‘*.b.test’]}":               blocked,
		"browser:\n  blocked_urls: „a.test“, «*.b.test»":                blocked,
		"browser:\n  blocked_urls: “a.test, *.b.test”":                  blocked,
		"“browser”:\n  blocked\u200b_urls: [\u200ea.test, “*.b.test\"]": blocked,
		"computer:\n  private_apps: Signal; Proton Mail":                apps,
		"computer:\n  private_apps: [“Signal，Proton Mail”]":             apps,
		"computer:\n  private_apps: |\n    Signal\n    Proton Mail":     apps,
		"computer: {refused_keys: [“ctrl+w”]}":                          func(s *Settings) { s.Computer.RefusedKeys = []tool.Chord{{"ctrl", "w"}} },
		"approval: {risky_words: [“launch*”]}":                          func(s *Settings) { s.Approval.RiskyWords = []string{"launch*"} },
		"browser: {args: [“--lang=de”], files_dir: “/data”}":            func(s *Settings) { s.Browser.Args, s.Browser.FilesDir = []string{"--lang=de"}, "/data" },
		"model: {name: “claude-opus-5-5”}":                              func(s *Settings) { s.Model.Name = "claude-opus-5-5" },
		"prices: {“mine”: {input: 4, output: 2}}":                       func(s *Settings) { s.Prices = map[string]Price{"mine": {4, 5, 4, 2, 0}} },
		"instructions: “Yes” means “go on”":                             func(s *Settings) { s.Instructions = "“Yes” means “go on”" },
		"mcp_servers: {a: {command: “npx”, env: {“MODE”: “no”}}}": func(s *Settings) {
			s.MCPServers = map[string]MCPServer{"a": {Command: "npx", Env: map[string]string{"MODE": "no"}}}
		},
		"record: {tools: [Browser-Navigate, “Computer_*”, mcp__Files__*]}": func(s *Settings) {
			s.Record.Tools = []string{"browser_navigate", "computer_*", "mcp__Files__*"}
		},
	} {
		want := Default()
		change(&want)
		wantSettings(t, text, want)
	}
}

func TestEntryThatCouldNeverMatchIsNamedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"browser:\n  blocked_urls: [“a.test, b.test”]":               "2: browser.blocked_urls has a curly quote that is not closed",
		"browser:\n  blocked_urls:\n    -a.test":                     `2: browser.blocked_urls cannot hold "-a.test"`,
		"browser:\n  blocked_urls:\n    – a.test":                    `2: browser.blocked_urls cannot hold "–"`,
		"browser:\n  allowed_urls: ['']":                             "2: browser.allowed_urls has an empty entry",
		"browser:\n  files_dir: “/data #1”":                          "2: browser.files_dir has a curly quote that is not closed",
		"browser:\n  upload_dirs: /a, /b":                            "2: browser.upload_dirs has several folders",
		"browser:\n  upload_dirs:\n  - /a\n  - /b/*":                 `4: browser.upload_dirs cannot hold "/b/*"`,
		"computer:\n  private_apps:\n    - Signal\n      - Slack":    "4: computer.private_apps runs over several lines",
		"computer:\n  private_apps:\n    Signal\n    Slack\nlimits:": "2: computer.private_apps runs over several lines",
		"computer:\n  private_apps: [Keep*]":                         `2: computer.private_apps cannot hold "Keep*"`,
		"computer:\n  private_apps: [/usr/bin/signal]":               "no folder",
		"approval:\n  risky_words:\n  - go\n  - €":                   `4: approval.risky_words cannot hold "€"`,
		"approval:\n  risky_words: ['*launch*']":                     "only stand at the end",
		"record:\n  tools: [browser_click]":                          `2: record.tools cannot hold "browser_click"`,
		"record:\n  tools: [browsr_*]":                               "no tool has that name",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func TestEveryToolCanBeNamedForStepRecording(t *testing.T) {
	tools, err := browser.New(browser.Options{Enable: []string{"file_upload", "javascript_exec", "run_script"}})
	if err != nil {
		t.Fatal(err)
	}
	want := []string{agent.AskUserTool, agent.RunStepsTool, consent.PlanTool}
	for _, spec := range slices.Concat(tools.Specs(), new(computer.Set).Specs()) {
		want = append(want, spec.Name)
	}
	if got := toolNames(); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("the settings know the tools %q, and there are %q", got, want)
	}
}
