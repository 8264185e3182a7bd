package mcpsetup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAddingLeavesTheRestOfAFileAsItWas(t *testing.T) {
	for _, c := range []struct {
		client, old string
		stays       []string
	}{
		{"gemini", "", nil},
		{"codex", "a = 1\r\n", []string{"a = 1\r\n"}},
		{"vs-code", "\ufeff// mine\r\n{\r\n\t\"inputs\": [1,], /* why */\r\n}", []string{"\ufeff// mine\r\n{", "\r\n\t\"inputs\": [1,], /* why */\r\n}"}},
		{"cursor", `{"mcpServers": {"a": {"n": 1e3}, "chaperone": {"command": "stale"}}, "z": 0}`, []string{`{"mcpServers": {"a": {"n": 1e3}, "chaperone": {`, `}}, "z": 0}`}},
		{"codex", "model = 'x' # mine", []string{"model = 'x' # mine\n[mcp_servers.chaperone]"}},
		{"codex", "['mcp_servers'.\"chaperone\"]\ncommand = 'stale'\n[projects.'/zoë/c++ (old)']\nx = [\n[1],\n]\n", []string{"\n[projects.'/zoë/c++ (old)']\nx = [\n[1],\n]\n"}},
		{"Codex", "a = 1\n[mcp_servers.chaperone]\nargs = [\n 'stale',\n]\n[mcp_servers.chaperone.env]\nA = 'stale'\n\n# next\n[b]\nc = 2\n", []string{"a = 1\n[", "\n\n# next\n[b]\nc = 2\n"}},
	} {
		s, err := Named(For("--profile", "work"), c.client)
		s.File = filepath.Join(t.TempDir(), "settings")
		if err != nil || os.WriteFile(s.File, []byte(c.old), 0o600) != nil || s.Add() != nil {
			t.Fatal(c.client, err, s.Add())
		}
		if files, _ := os.ReadDir(filepath.Dir(s.File)); len(files) != 1 {
			t.Errorf("the folder has %v", files)
		}
		once, _ := os.ReadFile(s.File)
		_, replaced, err := s.Change()
		if err != nil || s.Add() != nil || !strings.Contains(replaced, `"work"`) {
			t.Errorf("%s: a second time it would replace %q: %v", c.client, replaced, err)
		}
		if twice, _ := os.ReadFile(s.File); string(twice) != string(once) || strings.Contains(string(once), "stale") {
			t.Errorf("%s has:\n%s\nand then:\n%s", c.client, once, twice)
		}
		if strings.Contains(c.old, "\r\n") && strings.Count(string(once), "\n") != strings.Count(string(once), "\r\n") {
			t.Errorf("the ends of lines are mixed in %q", once)
		}
		for _, part := range c.stays {
			if !strings.Contains(string(once), part) {
				t.Errorf("%q is gone from:\n%s", part, once)
			}
		}
	}
}

func TestFileThatCannotBeReadIsLeftAlone(t *testing.T) {
	for client, old := range map[string]string{"cursor": `{"a": `, "gemini": `{"mcpServers": []}`, "codex": "mcp_servers = {}"} {
		s, _ := Named(For(), client)
		s.File = filepath.Join(t.TempDir(), "settings")
		if os.WriteFile(s.File, []byte(old), 0o600) != nil || s.Add() == nil {
			t.Errorf("%s: %s was changed", client, old)
		}
		if now, _ := os.ReadFile(s.File); string(now) != old {
			t.Errorf("%s has %s", client, now)
		}
	}
}
