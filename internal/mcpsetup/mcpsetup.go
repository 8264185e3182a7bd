// Package mcpsetup writes the lines that add Chaperone to an MCP client.
package mcpsetup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// A Setup is the Text that adds Chaperone to an MCP client, and Where it goes.
type Setup struct{ Client, Where, Text string }

// For returns the set-up for each well-known client. on is a value of --on.
func For(on string) []Setup {
	path, _ := os.Executable() // without it, the client searches PATH
	l := launch{system: runtime.GOOS, command: cmp.Or(path, "chaperone"), args: []string{"mcp", "--on", cmp.Or(on, "browser")}}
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
	return []Setup{
		{"Claude Code", "Run this in a terminal.", l.claudeCode()},
		{"Claude Desktop", "Add this to claude_desktop_config.json (Settings, Developer, Edit Config), and restart it.", l.json("mcpServers", "", l.session)},
		{"Codex", "Add this to ~/.codex/config.toml.", l.codex()},
		{"Cursor", "Add this to ~/.cursor/mcp.json.", l.json("mcpServers", "", l.session)},
		{"VS Code", "Add this to mcp.json (the command MCP: Open User Configuration).", l.json("servers", "stdio", nil)},
	}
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

func (l launch) json(section, kind string, session map[string]string) string {
	type server struct {
		Type    string            `json:"type,omitempty"`
		Command string            `json:"command"`
		Args    []string          `json:"args"`
		Env     map[string]string `json:"env,omitempty"`
	}
	env := map[string]string{}
	if maps.Copy(env, session); l.home != "" {
		env["CHAPERONE_HOME"] = l.home
	}
	text, _ := json.MarshalIndent(map[string]map[string]server{section: {"chaperone": {kind, l.command, l.args, env}}}, "", "  ") // strings always encode
	return string(text)
}

func (l launch) codex() string {
	lines := []string{
		"[mcp_servers.chaperone]",
		"command = " + tomlStrings(l.command),
		"args = [" + tomlStrings(l.args...) + "]",
		"tool_timeout_sec = 600", // a card may wait for minutes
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
