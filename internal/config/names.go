package config

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"chaperone/internal/textfile"
)

// These read the lists whose entries are compared with something later. One that
// could never match is an error, as the user would believe that it is in force.

// phrases reads a list whose entries may hold spaces, so only punctuation and line breaks part them.
func phrases(n node, problem func(phrase string) string) (list []string, err error) {
	for _, item := range n.items() {
		line, err := verbatim(item)
		if err != nil {
			return nil, err
		}
		if item.folded {
			return nil, item.mistake(`runs over several lines, which YAML joins into one entry; start each with "- ", indented alike`)
		}
		for phrase := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(",;|\n\t，；、،", r) }) {
			phrase = strings.TrimFunc(visible(phrase), func(r rune) bool { return unicode.IsSpace(r) || isQuote(r) })
			if phrase == "" {
				continue
			}
			if !strings.ContainsFunc(phrase, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
				return nil, item.mistake("cannot hold %.100q: only letters and digits are compared, and it has none", phrase)
			}
			if why := problem(phrase); why != "" {
				return nil, item.mistake("cannot hold %.100q: %s", phrase, why)
			}
			list = append(list, phrase)
		}
	}
	return list, nil
}

func riskyWords(n node) ([]string, error) {
	return phrases(n, func(phrase string) string {
		if strings.Contains(strings.TrimRight(phrase, "*"), "*") {
			return "a * can only stand at the end, as in launch*"
		}
		return ""
	})
}

// applications reads a list that differs from none at all when it is empty.
func applications(n node) ([]string, error) {
	if len(n.items()) == 0 {
		return []string{}, nil
	}
	return phrases(n, func(name string) string {
		if strings.ContainsAny(name, `*?/\`) {
			return "give the application's whole name, such as Signal, with no folder and no *"
		}
		return ""
	})
}

// attachedPrefix begins the names of MCP servers' tools, which are not known until the servers run.
const attachedPrefix = "mcp__"

// toolNames lists the built-in tools. This package may import none of their sets, so a test compares the two.
func toolNames() []string {
	const shared = "screenshot zoom wait left_click right_click middle_click double_click triple_click mouse_move " +
		"left_mouse_down left_mouse_up left_click_drag scroll type key hold_key "
	names := []string{"ask_user", "run_steps", "propose_plan", "fetch_webpage_rendered"}
	for name := range strings.FieldsSeq(shared + "navigate new_tab list_tabs switch_tab close_tab dialog read_page find get_page_text " +
		"read_console read_network hover scroll_to form_input pdf download file_upload javascript_exec run_script") {
		names = append(names, "browser_"+name)
	}
	for name := range strings.FieldsSeq(shared + "cursor_position list_windows read_window find focus_window launch") {
		names = append(names, "computer_"+name)
	}
	return names
}

// toolPattern reads a tool's name, in which * stands for anything.
func toolPattern(pattern string) (string, error) {
	names := toolNames()
	if i := textfile.Match(pattern, names); i >= 0 {
		return names[i], nil
	}
	if lower := strings.ToLower(pattern); slices.ContainsFunc(names, func(name string) bool {
		matches, _ := path.Match(lower, name) // a malformed pattern matches nothing
		return matches
	}) {
		return lower, nil
	}
	start, _, starred := strings.Cut(pattern, "*")
	if _, err := path.Match(pattern, ""); err == nil && (strings.HasPrefix(start, attachedPrefix) || starred && strings.HasPrefix(attachedPrefix, start)) {
		return pattern, nil
	}
	return "", fmt.Errorf("cannot hold %.100q, as no tool has that name; give one such as browser_navigate or browser_*", pattern)
}
