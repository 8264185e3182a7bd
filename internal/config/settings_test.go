package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"chaperone/agent/tool"
)

func load(t *testing.T, text string) (Settings, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func wantSettings(t *testing.T, text string, want Settings) {
	t.Helper()
	if got, err := load(t, text); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%q gave %v\n got %+v\nwant %+v", text, err, got, want)
	}
}

func TestMissingFileIsToldApart(t *testing.T) {
	if _, err := Load(filepath.Join(t.TempDir(), "none.yaml")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestWhatIsLeftEmptyKeepsItsDefault(t *testing.T) {
	for _, text := range []string{
		"", "# nothing\n", "---\n", "{}", "model:\nlimits:\n",
		"computer:\n  refused_keys:\n", `computer: {refused_keys: ""}`,
	} {
		wantSettings(t, text, Default())
	}
}

func TestDocumentedExampleIsTheDefaults(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, found := strings.Cut(string(page), "```yaml")
	if example, _, _ = strings.Cut(example, "```"); !found {
		t.Fatal("the page has no example")
	}
	wantSettings(t, example, Default())
}

func TestEveryKeyReachesItsSetting(t *testing.T) {
	wantSettings(t, `
model: {provider: chat, name: Qwen3-VL, base_url: "http://192.0.2.1:11434/v1"}
instructions: |
  Be brief: two lines.
  # Not a comment.
limits: {max_steps: 7, max_cost: 0.5}
approval: {ask: risky, timeout: 90s, risky_words: "go ahead, launch*"}
browser:
  mode: connect
  cdp_url: ws://127.0.0.1:9222
  path: /opt/chrome
  args: [--lang=de]
  headless: false
  allowed_urls: [example.com, "*.example.org"]
  blocked_urls:
    - ads.example.com # noisy
  allow_private: ["*"]
  idle_timeout: 1h
  timeout: 2s
  auto_screenshot: true
  enable: [run_script]
  files_dir: /data
computer: {display: 2, refused_keys: [], private_apps: [Signal]}
keys: {approve: alt+a, decline: alt+d, take_over: alt+t, stop: alt+s, panel: alt+p}
mcp_servers:
  Files: {command: npx, args: [-y, 010], env: {Mode: no}}
  far: {url: "https://mcp.example/x"}
record: {keep_days: 0, url: "https://log.example"}
`, Settings{
		Model:        Model{Provider: "chat", Name: "Qwen3-VL", BaseURL: "http://192.0.2.1:11434/v1"},
		Instructions: "Be brief: two lines.\n# Not a comment.",
		Limits:       Limits{7, 0.5},
		Approval:     Approval{"risky", 90 * time.Second, []string{"go ahead", "launch*"}},
		Browser: Browser{
			Mode: "connect", CDPURL: "ws://127.0.0.1:9222", Path: "/opt/chrome", Args: []string{"--lang=de"},
			AllowedURLs: []string{"example.com", "*.example.org"}, BlockedURLs: []string{"ads.example.com"},
			AllowPrivate: []string{"*"}, IdleTimeout: time.Hour, Timeout: 2 * time.Second,
			AutoScreenshot: true, Enable: []string{"run_script"}, FilesDir: "/data",
		},
		Computer: Computer{Display: 2, PrivateApps: []string{"Signal"}},
		Keys:     Keys{tool.Chord{"alt", "a"}, tool.Chord{"alt", "d"}, tool.Chord{"alt", "t"}, tool.Chord{"alt", "s"}, tool.Chord{"alt", "p"}},
		MCPServers: map[string]MCPServer{
			"Files": {Command: "npx", Args: []string{"-y", "010"}, Env: map[string]string{"Mode": "no"}},
			"far":   {URL: "https://mcp.example/x"},
		},
		Record: Record{URL: "https://log.example"},
	})
}

func TestSettingsWorkAsPeopleTypeThem(t *testing.T) {
	for text, change := range map[string]func(*Settings){
		"\ufeffApproval :\r\n  ASK:  Risky \r\n":      func(s *Settings) { s.Approval.Ask = "risky" },
		"approval:\n\u00a0\u00a0ask:\u00a0risky":      func(s *Settings) { s.Approval.Ask = "risky" },
		"%YAML 1.2\n---\napproval: {ask: risky}\n":    func(s *Settings) { s.Approval.Ask = "risky" },
		"---\n---\napproval: {ask: risky}\n---\n":     func(s *Settings) { s.Approval.Ask = "risky" },
		"approval: {timeout: 10 min}":                 func(s *Settings) { s.Approval.Timeout = 10 * time.Minute },
		"approval:\n  timeout: 1 Hour, 0.5 minutes":   func(s *Settings) { s.Approval.Timeout = 3630 * time.Second },
		"approval: {timeout: 0}":                      func(s *Settings) { s.Approval.Timeout = 0 },
		"limits: {Max Steps: '010'}":                  func(s *Settings) { s.Limits.MaxSteps = 10 },
		"limits:\n  maxCost: $2,50":                   func(s *Settings) { s.Limits.MaxCost = 2.5 },
		"record: {keep-days: 7 days}":                 func(s *Settings) { s.Record.KeepDays = 7 },
		"model: {name: Claude-Opus-5-5}":              func(s *Settings) { s.Model.Name = "claude-opus-5-5" },
		"model: {base_url: 'HTTP://LocalHost:81/'}":   func(s *Settings) { s.Model.BaseURL = "http://localhost:81" },
		"model: {base_url: 'http://[::1]:81'}":        func(s *Settings) { s.Model.BaseURL = "http://[::1]:81" },
		"browser: {headless: No}":                     func(s *Settings) { s.Browser.Headless = false },
		"browser:\n  blocked_urls: a.test, b.test":    func(s *Settings) { s.Browser.BlockedURLs = []string{"a.test", "b.test"} },
		"browser:\n  blocked_urls: http://a.test/1,2": func(s *Settings) { s.Browser.BlockedURLs = []string{"http://a.test/1,2"} },
		"keys: {stop: Win + Control + X}":             func(s *Settings) { s.Keys.Stop = tool.Chord{"ctrl", "super", "x"} },
		"computer:\n  refused_keys: F4+Alt, ctrl+,; Del": func(s *Settings) {
			s.Computer.RefusedKeys = []tool.Chord{{"alt", "f4"}, {"ctrl", ","}, {"delete"}}
		},
	} {
		want := Default()
		change(&want)
		wantSettings(t, text, want)
	}
}

func TestUploadFoldersMayStartAtHome(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	want := Default()
	want.Browser.UploadDirs = []string{filepath.Join(home, "Tax papers, 2026")}
	wantSettings(t, "browser:\n  upload_dirs: ~/Tax papers, 2026/", want)
}

func TestMistakeIsNamedWithItsLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"browser:\n\n  alowed_urls: [a]":                      `3: unknown key "alowed_urls"; did you mean "allowed_urls"?`,
		"limits:\nmax_steps: 3":                               `2: unknown key "max_steps"; it belongs indented under "limits:"`,
		"model:\n  limits: {max_steps: 3}":                    `2: unknown key "limits"; it belongs at the start of a line`,
		"approval.ask: risky":                                 `1: unknown key "approval.ask"; write "approval:" with "ask:"`,
		"model:\n  api_key: hunter2":                          `2: unknown key "api_key"; API keys do not go in this file`,
		"limits:\n  max_steps: 1\n  Max-Steps: 2":             `3: the key "Max-Steps" is already set on line 2`,
		"limits:\nrecord:\nlimits:":                           `3: the key "limits" is already set on line 1`,
		"mcp_servers:\n  a: {command: x}\n  a: {url: y}":      `3: the key "a" is already set on line 2`,
		"limits: {}\n---\nrecord: {}":                         "3: a second document",
		"limits: {}\n---\n---\nrecord: {}":                    "4: a second document",
		"limits: {}\n...\nrecord: {}":                         "3: a second document",
		"approval:\n  ask:risky":                              `1: approval must hold lines of the form "key: value", with a space`,
		"approval:\n\task: risky":                             "2: this line is indented with a tab",
		"approval:\n  ask: risky\n timeout: 1m":               "3: this is not valid YAML",
		"approval:\n  ask: riksy":                             `2: approval.ask cannot be "riksy"; did you mean "risky"?`,
		"approval:\n  timeout: 10":                            "2: approval.timeout needs a unit; write 10s for seconds or 10m",
		"approval:\n  timeout: -5m":                           "2: approval.timeout must be a length of time",
		"approval:\n  timeout: 999999999 days":                "2: approval.timeout is longer than a year",
		"limits:\n  max_steps: -1":                            "2: limits.max_steps must be a whole number",
		"limits:\n  max_steps: 1.000":                         "2: limits.max_steps must be a whole number",
		"limits:\n  max_cost: 1,000":                          "2: limits.max_cost must be an amount",
		"limits:\n  max_cost: .nan":                           "2: limits.max_cost must be an amount",
		"instructions: [a, b]":                                "1: instructions must be a single value",
		"computer:\n  display: 0":                             "2: computer.display must be the number of a monitor",
		"computer:\n  refused_keys:\n  - a\n  - crtl+w":       `4: computer.refused_keys is not understood: unknown key "crtl"`,
		"keys:\n  approve: f9":                                "2: keys.approve must be ctrl, alt or super with one other key",
		"keys:\n  approve: shift+a":                           "2: keys.approve must be ctrl, alt or super",
		"keys:\n  approve: ctrl+alt":                          "2: keys.approve must be ctrl, alt or super",
		"keys:\n  approve: ctrl+a+b":                          "2: keys.approve must be ctrl, alt or super",
		"keys:\n  approve: win+ctrl+F12":                      "2: keys.approve and keys.stop are both Ctrl+Super+F12",
		"model:\n  base_url: http://proxy.example":            "2: model.base_url would send your key and screenshots unencrypted",
		"model:\n  base_url: http://localhost.example":        "2: model.base_url would send",
		"model:\n  base_url: localhost:8080":                  "2: model.base_url must be a full address",
		"model:\n  base_url: https://u:hunter2@a.test":        "2: model.base_url must not hold a user name",
		"model:\n  provider: openai":                          "2: the provider openai needs model.name",
		"model:\n  provider: chat\n  name: x":                 "2: the provider chat needs model.base_url",
		"browser:\n  headless: maybe":                         "2: browser.headless must be true or false",
		"browser:\n  args: --a --b":                           "2: browser.args could be one argument or several",
		"browser:\n  allowed_urls: [*.example.com]":           "2: put a value that starts with *, & or ! in quotes",
		"browser:\n  allowed_urls:\n  - a.test\n  - a.test/b": `4: browser.allowed_urls cannot hold "a.test/b": a pattern with a path`,
		"browser:\n  blocked_urls: a.test:x":                  `2: browser.blocked_urls cannot hold "a.test:x": its port`,
		"browser:\n  allow_private: 10.0.0.0/8":               `2: browser.allow_private cannot hold "10.0.0.0/8": address ranges`,
		"browser:\n  upload_dirs: [Documents]":                `2: browser.upload_dirs cannot hold "Documents"; give the folder's full path`,
		"browser:\n  upload_dirs: ['']":                       `2: browser.upload_dirs cannot hold ""`,
		"mcp_servers:\n  files: {args: [a]}":                  "2: mcp_servers.files needs either a command or a url",
	} {
		_, err := load(t, text)
		if err == nil || !strings.HasPrefix(err.Error(), "config.yaml:"+want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q\n got %v\nwant config.yaml:%s", text, err, want)
		}
	}
}

func TestHugeFilesAreRefusedBeforeParsing(t *testing.T) {
	bomb, staircase := "a0: &a0 [x, x]\n", ""
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
		staircase += strings.Repeat(" ", i) + "a:\n"
	}
	for i, c := range []struct{ text, want string }{
		{strings.Repeat("# padding\n", 110_000), "larger than 1 MB"},
		{bomb, "aliases and tags are not supported"},
		{"a: " + strings.Repeat("[", 20_000), "levels deep"},
		{strings.Repeat("- ", 20_000), "levels deep"},
		{staircase, "levels deep"},
		{strings.Repeat("a: 1\n", 10_000), "too many entries"},
		{`a: "` + strings.Repeat("\t", 100_000) + `b"`, "tabs"},
	} {
		if _, err := load(t, c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("case %d: got %v, want %q", i, err, c.want)
		}
	}
}

func FuzzSettingsNeverPanic(f *testing.F) {
	f.Add("limits: {max_steps: 1}\ncomputer:\n  refused_keys:\n    - a\ninstructions: |\n  x\n? a\n: b")
	f.Fuzz(func(t *testing.T, text string) {
		root, err := parseYAML(text)
		if err == nil {
			err = new(Default()).schema().read(root)
		}
		if err != nil && strings.ContainsAny(err.Error(), "\n\x1b") {
			t.Errorf("the message is not one plain line: %q", err)
		}
	})
}

func TestOnlyAnEmptyListTurnsOffTheDefaultPrivateApps(t *testing.T) {
	for value, off := range map[string]bool{"[]": true, "": false, "null": false, `""`: false, `[""]`: false, "Signal": false} {
		settings, err := load(t, "computer:\n  private_apps: "+value)
		if apps := settings.Computer.PrivateApps; err == nil && (apps != nil && len(apps) == 0) != off || err != nil && off {
			t.Errorf("%s gives %#v, %v", value, apps, err)
		}
	}
}
