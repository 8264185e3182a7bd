package mcpsetup

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/tailscale/hujson"

	"chaperone/internal/store"
)

// Named returns the set-up of a client, whose name may be written as claude-code or gemini.
func Named(all []Setup, name string) (Setup, error) {
	var names []string
	for _, s := range all {
		names = append(names, strings.TrimSuffix(strings.ReplaceAll(strings.ToLower(s.Client), " ", "-"), "-cli"))
		if strings.EqualFold(name, s.Client) || strings.EqualFold(name, names[len(names)-1]) {
			return s, nil
		}
	}
	return Setup{}, fmt.Errorf("%.40q is no client that is known; use %s", name, strings.Join(names, ", "))
}

// Change returns what Add would put into the File, and what of Chaperone's is there now.
func (s Setup) Change() (added, replaced string, err error) {
	_, replaced, err = s.edited()
	if s.section == "" {
		return s.Text, replaced, err
	}
	return `    "chaperone": ` + s.entry, replaced, err
}

// Add puts Chaperone into the client's settings, which need not exist. All else in them stays, comments included.
func (s Setup) Add() error {
	text, _, err := s.edited()
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(s.File); err == nil {
		mode = info.Mode().Perm()
	}
	// It takes no lock, as a client may have one of its own under that name.
	return cmp.Or(store.Write(s.File, text), os.Chmod(s.File, mode))
}

var lineEnd = regexp.MustCompile(`\r?\n`)

func (s Setup) edited() (text []byte, replaced string, err error) {
	old, err := os.ReadFile(s.File)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}
	const byteOrderMark = "\ufeff"
	old, marked := bytes.CutPrefix(old, []byte(byteOrderMark))
	if s.section == "" {
		text, replaced, err = s.inTOML(old)
	} else {
		text, replaced, err = s.inJSON(old)
	}
	if err != nil {
		return nil, "", fmt.Errorf("%s was left alone, as it cannot be read: %w", s.File, err)
	}
	if ends := bytes.Count(old, []byte("\r\n")); ends > 0 && ends == bytes.Count(old, []byte("\n")) {
		text = lineEnd.ReplaceAll(text, []byte("\r\n"))
	}
	if marked {
		text = append([]byte(byteOrderMark), text...)
	}
	return text, replaced, nil
}

func (s Setup) inJSON(old []byte) (text []byte, replaced string, err error) {
	if len(bytes.TrimSpace(old)) == 0 {
		old = []byte("{\n}\n")
	}
	root, err := hujson.Parse(old)
	if err != nil {
		return nil, "", err
	}
	section, err := member(&root, s.section, "\n  ", "{\n  }")
	if err != nil {
		return nil, "", err
	}
	if had := section.Find("/chaperone"); had != nil {
		replaced = had.String()
	}
	entry, err := member(section, "chaperone", "\n    ", "{}")
	if err == nil {
		fresh, _ := hujson.Parse([]byte(s.entry)) // it was just encoded
		entry.Value = fresh.Value
	}
	return root.Pack(), replaced, err
}

// member returns an object's member of a name, which it adds in first place if it is not there.
func member(parent *hujson.Value, name, indent, empty string) (*hujson.Value, error) {
	object, ok := parent.Value.(*hujson.Object)
	if !ok {
		return nil, fmt.Errorf("there is no object to hold %q", name)
	} else if found := parent.Find("/" + name); found != nil {
		return found, nil
	}
	value, _ := hujson.Parse([]byte(" " + empty)) // it is a constant
	added := hujson.ObjectMember{Name: hujson.Value{BeforeExtra: hujson.Extra(indent), Value: hujson.String(name)}, Value: value}
	object.Members = append([]hujson.ObjectMember{added}, object.Members...)
	return &object.Members[0].Value, nil
}

// othersIn returns all that a file of Codex's has, but for Chaperone.
func othersIn(text []byte) (others [2]map[string]toml.Primitive, _ error) {
	var file struct {
		Servers map[string]toml.Primitive `toml:"mcp_servers"`
	}
	file.Servers = map[string]toml.Primitive{}
	others[0] = map[string]toml.Primitive{}
	err := cmp.Or(toml.Unmarshal(text, &others[0]), toml.Unmarshal(text, &file))
	others[1] = file.Servers
	delete(others[0], "mcp_servers")
	delete(others[1], "chaperone")
	return others, err
}

func (s Setup) inTOML(old []byte) (text []byte, replaced string, err error) {
	before, err := othersIn(old)
	if err != nil {
		return nil, "", err
	}
	ours := false
	for line := range bytes.Lines(old) {
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("[")) {
			if header, err := toml.Decode(string(line), new(struct{})); err == nil {
				key := header.Keys()[0]
				ours = len(key) > 1 && key[0] == "mcp_servers" && key[1] == "chaperone"
			}
		}
		if trimmed := bytes.TrimSpace(line); !ours || len(trimmed) == 0 || trimmed[0] == '#' {
			text = append(text, line...)
			continue
		} else if replaced == "" {
			text = append(text, s.Text+"\n"...)
		}
		replaced += string(line)
	}
	if replaced == "" && len(text) > 0 {
		text = append(text, '\n')
	}
	if replaced == "" {
		text = append(text, s.Text+"\n"...)
	}
	if after, err := othersIn(text); err != nil || !reflect.DeepEqual(before, after) || inlineServers.Match(old) {
		return nil, "", errors.New("its servers are not each in a table of their own")
	}
	return text, replaced, nil
}

// inlineServers cannot be added to, which the library does not hold against a file.
var inlineServers = regexp.MustCompile(`(?m)^\s*(mcp_servers\s*=|(mcp_servers\.)?"?chaperone"?\s*[.=])`)
