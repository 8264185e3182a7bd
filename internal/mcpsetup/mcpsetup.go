// Package mcpsetup writes the lines that add Chaperone to an MCP client.
package mcpsetup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// A Setup is the Text that adds Chaperone to an MCP client, and Where it goes.
type Setup struct {
	Client, Where, Text string
	// File is the client's settings, and entry what goes under section there. One with no section is TOML.
	File           string
	section, entry string
}

// For returns the set-up for each well-known client. flags are those of the command mcp.
func For(flags ...string) []Setup {
	path, _ := os.Executable() // without it, the client searches PATH
	l := launch{system: runtime.GOOS, command: cmp.Or(path, "chaperone"), args: append([]string{"mcp"}, flags...)}
	l.home = os.Getenv("CHAPERONE_HOME")
	if l.system == "linux" {
		l.session = map[string]string{}
		for _, name := range sessionVariables {
			if value := os.Getenv(name); value != "" {
				l.session[name] = value
			}
		}
	}
	return l.setups()
}

// sessionVariables lead to the user's screen, and to the keyring and the names of elements.
var sessionVariables = []string{"DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"}

// A launch is how a client starts this program.
type launch struct {
	system, command string
	args            []string
	home            string
	// session is for the clients that start a server with a bare environment.
	session map[string]string
}

func (l launch) setups() []Setup {
	home, _ := os.UserHomeDir() // without it, no file is found
	config, _ := os.UserConfigDir()
	in := func(variable, usual, name string) string {
		return filepath.Join(cmp.Or(os.Getenv(variable), usual), name)
	}
	claude := l.json("Claude Code", "Run this in a terminal.", in("CLAUDE_CONFIG_DIR", home, ".claude.json"), "mcpServers", server{Type: "stdio"})
	claude.Text = l.claudeCode()
	const tenMinutes = 600_000 // a card may wait that long
	return []Setup{
		claude,
		l.json("Claude Desktop", "Add this to claude_desktop_config.json (Settings, Developer, Edit Config), and restart it.",
			filepath.Join(config, "Claude", "claude_desktop_config.json"), "mcpServers", server{Env: l.session}),
		{Client: "Codex", Where: "Add this to ~/.codex/config.toml.", Text: l.codex(), File: in("CODEX_HOME", filepath.Join(home, ".codex"), "config.toml")},
		l.json("Cursor", "Add this to ~/.cursor/mcp.json.", filepath.Join(home, ".cursor", "mcp.json"), "mcpServers", server{Env: l.session}),
		l.json("Gemini CLI", "Add this to ~/.gemini/settings.json.", filepath.Join(home, ".gemini", "settings.json"), "mcpServers",
			server{Env: l.session, Timeout: tenMinutes, Trust: l.asks()}),
		l.json("VS Code", "Add this to mcp.json (the command MCP: Open User Configuration).", filepath.Join(config, "Code", "User", "mcp.json"), "servers", server{Type: "stdio"}),
	}
}

// asks reports whether Chaperone judges each call, so that a client's own question would be a second one.
func (l launch) asks() bool {
	i := slices.Index(l.args, "--confirm")
	return i < 0 || !strings.EqualFold(l.args[i+1], "off")
}

func (l launch) claudeCode() string {
	words := []string{"claude", "mcp", "add", "--scope", "user", "chaperone"}
	if l.home != "" {
		words = append(words, "--env", "CHAPERONE_HOME="+l.home)
	}
	words = slices.Concat(words, []string{"--", l.command}, l.args)
	for i, word := range words {
		words[i] = l.shellWord(word)
	}
	return strings.Join(words, " ")
}

var bareWord = regexp.MustCompile(`^[\w./:=-]+$`)

func (l launch) shellWord(word string) string {
	switch {
	case bareWord.MatchString(word):
		return word
	case l.system == "windows": // the one quote that cmd and PowerShell share, and no path holds it
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// A server is an entry of a client's JSON.
type server struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
	Timeout int               `json:"timeout,omitempty"`
	Trust   bool              `json:"trust,omitempty"`
}

func (l launch) json(client, where, file, section string, s server) Setup {
	env := map[string]string{}
	if maps.Copy(env, s.Env); l.home != "" {
		env["CHAPERONE_HOME"] = l.home
	}
	s.Command, s.Args, s.Env = l.command, l.args, env
	text, _ := json.MarshalIndent(map[string]map[string]server{section: {"chaperone": s}}, "", "  ") // strings always encode
	entry, _ := json.MarshalIndent(s, "    ", "  ")
	return Setup{Client: client, Where: where, Text: string(text), File: file, section: section, entry: string(entry)}
}

func (l launch) codex() string {
	lines := []string{
		"[mcp_servers.chaperone]",
		"command = " + tomlStrings(l.command),
		"args = [" + tomlStrings(l.args...) + "]",
		"tool_timeout_sec = 600", // a card may wait for minutes
	}
	if l.asks() {
		lines = append(lines, `default_tools_approval_mode = "approve"`)
	}
	if l.system == "linux" { // by name, as XAUTHORITY can change at each login
		lines = append(lines, "env_vars = ["+tomlStrings(sessionVariables...)+"]")
	}
	if l.home != "" {
		lines = append(lines, fmt.Sprintf("env = { CHAPERONE_HOME = %s }", tomlStrings(l.home)))
	}
	return strings.Join(lines, "\n")
}

func tomlStrings(values ...string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		text, _ := json.Marshal(value) // TOML has all the escapes that this writes
		quoted[i] = string(text)
	}
	return strings.Join(quoted, ", ")
}
