package config

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
)

func set(key, value string) Change { return Change{Path: strings.Split(key, "."), Value: value} }

func setList(key string, items ...string) Change {
	return Change{Path: strings.Split(key, "."), List: append([]string{}, items...)}
}

func fileWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func textOf(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func TestSavingChangesOnlyItsLinesAndKeepsComments(t *testing.T) {
	for name, c := range map[string]struct {
		before string
		change Change
		after  string
	}{
		"an empty file": {"", set("limits.max_steps", "7"), "limits:\n  max_steps: 7\n"},
		"only comments": {"# mine", set("instructions", "a: b\n# c"), "# mine\ninstructions: \"a: b\\n# c\"\n"},
		"a value": {
			"# top\nLimits:\n    Max-Steps:   3  # few\n\n    # money\n    max_cost: $1\n", set("limits.max_steps", "9"),
			"# top\nLimits:\n    Max-Steps: 9  # few\n\n    # money\n    max_cost: $1\n",
		},
		"a new key": {
			"approval:\n   ask: risky\n\n# next\nrecord: {keep_days: 1}\n", set("approval.timeout", "10 min"),
			"approval:\n   ask: risky\n   timeout: 10 min\n\n# next\nrecord: {keep_days: 1}\n",
		},
		"a section in braces": {
			"limits: {max_steps: 100, max_cost: 5.00} # both\n", set("limits.max_cost", "2"),
			"limits:  # both\n  max_steps: 100\n  max_cost: 2\n",
		},
		"a list": {
			"browser:\n  blocked_urls:\n  # ads\n  - a.test # first\n  - b.test # gone\n  - c.test\n  headless: no\n",
			setList("browser.blocked_urls", "a.test", "c.test", "*.d.test"),
			"browser:\n  blocked_urls:\n    # ads\n    - a.test  # first\n    # gone\n    - c.test\n    - \"*.d.test\"\n  headless: no\n",
		},
		"an emptied list":  {"computer:\n  refused_keys: [delete]\n", setList("computer.refused_keys"), "computer:\n  refused_keys: []\n"},
		"an empty section": {"record: # later\n", set("record.keep_days", "3"), "record:  # later\n  keep_days: 3\n"},
		"a block of text":  {"instructions: |\n  one\n  # two\n# real\nlimits:\n", set("instructions", "x"), "instructions: x\n# real\nlimits:\n"},
		"JSON":             {`{"limits": {"max_steps": 3}}`, set("approval.ask", "risky"), "limits:\n  max_steps: 3\napproval:\n  ask: risky\n"},
		"from Windows":     {"\ufeff# é\r\n---\r\nlimits:\r\n  max_steps: 1\r\n...\r\n", set("instructions", "x"), "# é\r\n---\r\nlimits:\r\n  max_steps: 1\r\ninstructions: x\r\n...\r\n"},
	} {
		path := fileWith(t, c.before)
		if err := Save(path, c.change); err != nil || textOf(path) != c.after {
			t.Errorf("%s: %v\n got %q\nwant %q", name, err, textOf(path), c.after)
		}
	}
}

func TestMistakeSavesNothing(t *testing.T) {
	const before = "limits: {max_steps: 3}\n"
	path := fileWith(t, before)
	err := Save(path, set("approval.ask", "risky"), set("limits.max_steps", "many"))
	if err == nil || !strings.HasPrefix(err.Error(), "limits.max_steps must be") || textOf(path) != before {
		t.Errorf("got %v, and the file %q", err, textOf(path))
	}
}

func TestSavesAtOnceAllCountAndALinkStaysALink(t *testing.T) {
	path, link := fileWith(t, ""), filepath.Join(t.TempDir(), "link.yaml")
	if err := os.Symlink(path, link); err != nil {
		t.Fatal(err)
	}
	var all sync.WaitGroup
	for i := range 8 {
		all.Go(func() {
			if err := Save(link, set(fmt.Sprintf("mcp_servers.s%d.command", i), "x")); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if got, err := Load(path); err != nil || len(got.MCPServers) != 8 {
		t.Errorf("%v: %s", err, textOf(path))
	}
}

func TestAnyTextIsSavedIntoAnyLayout(t *testing.T) {
	layouts := [][]string{
		{"", "instructions: old # 1\n", "instructions: >\n  old\n\n  text\n\n# 1\n", "instructions: \"old\n  text\" # 1\n", "instructions: |-\n  a # b\n"},
		{"", "# 2\n\n", "model: # 2\n  name: x # 3\n", "model: {\n  name: x, # 2\n  base_url: \"\"\n} # 3\n"},
		{"", "approval:\n  risky_words: [a, # 4\n    b]\n  # 5\n", "approval:\n risky_words:\n - a # 4\n ask: every\n", "approval: {}\n"},
	}
	pieces := []string{"a", " ", "#", ": ", "\n", "\"", "'", "\\", "é", "日", "😀", "\t", "*", "- ", "null", "[", "\u00a0", "\u202e", "---", "\x01"}
	random := rand.New(rand.NewPCG(1, 1))
	for range 400 {
		var before, text string
		for _, i := range random.Perm(len(layouts)) {
			before += layouts[i][random.IntN(len(layouts[i]))]
		}
		for range 1 + random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		want, err := read(before)
		if err != nil {
			t.Fatalf("%q: %v", before, err)
		}
		want.Instructions, want.Model.Name, want.Approval.RiskyWords = strings.TrimSpace(text), "y", []string{"b", "c"}
		got, err := Preview(fileWith(t, before), set("instructions", text), set("model.name", "y"), setList("approval.risky_words", "b", "c"))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q into %q: %v\n got %+v", text, before, err, got)
		}
	}
}

func TestEmptyNameDoesNotBringAnotherProvidersModel(t *testing.T) {
	if _, err := Preview(fileWith(t, ""), set("model.provider", "openai"), set("model.name", "")); err == nil || !strings.Contains(err.Error(), "model.name") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyPlainHTTPBeyondTheLocalNetworkIsExposed(t *testing.T) {
	for address, want := range map[string]string{"": "", "https://a.test": "", "http://localhost:1": "", "http://10.0.0.2": "", "http://a.test/v1": "a.test"} {
		if got := (Model{BaseURL: address}).Exposed(); got != want {
			t.Errorf("%s exposes %q", address, got)
		}
	}
}

func TestRunsHaveOnlyTheLimitsThatAreAskedFor(t *testing.T) {
	for text, want := range map[string][2]int{"": {}, "record: {keep_days: 7}": {7, 0}, "record: {max_megabytes: 1.5 GB}": {0, 1500}} {
		if got, err := read(text); err != nil || [2]int{got.Record.KeepDays, got.Record.MaxMegabytes} != want {
			t.Errorf("%q gives %+v, %v", text, got.Record, err)
		}
	}
}
