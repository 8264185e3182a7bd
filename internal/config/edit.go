package config

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"

	"chaperone/internal/textfile"
)

// A document is a settings file as lines, of which an edit rewrites as few as
// it can. The YAML library's own printer moves and drops comments.
type document struct {
	lines []string
	root  node
	// comments are by line, counted from 1, and start with their #.
	comments map[int]string
}

func parseDocument(text string) (*document, error) {
	root, err := parseYAML(text)
	d := &document{root: root, comments: map[int]string{}}
	if text != "" {
		d.lines = strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	}
	for _, t := range lexer.Tokenize(plainLayout(text)) {
		if t.Type == token.CommentType {
			d.comments[t.Position.Line] = strings.TrimSpace("#" + t.Value)
		}
	}
	return d, err
}

func apply(text string, change Change) (string, error) {
	d, err := parseDocument(text)
	if err != nil {
		return "", err
	}
	if d.root.flow {
		last := d.lastOf(d.root.line, len(d.lines))
		p := d.printer(d.root.line, last)
		p.children(with(d.root, change.Path, change.node()), "")
		d.lines = slices.Replace(d.lines, d.root.line-1, last, p.finish("")...)
	} else {
		d.set(d.root, len(d.lines), change.Path, change.node())
	}
	return strings.Join(d.lines, "\n") + "\n", nil
}

func (n node) find(key string) int {
	return slices.IndexFunc(n.children, func(child node) bool { return textfile.Fold(child.key) == textfile.Fold(key) })
}

// with returns n with a value at a path. An item that stays in a list keeps its
// line, and so its comments.
func with(n node, path []string, value node) node {
	if len(path) == 0 {
		value.key, value.line, value.children = n.key, n.line, slices.Clone(value.children)
		for i, item := range value.children {
			if old := slices.IndexFunc(n.children, func(old node) bool { return old.text == item.text }); old >= 0 {
				value.children[i].line = n.children[old].line
			}
		}
		return value
	}
	if n.kind != mapping {
		n.kind, n.children = mapping, nil
	}
	n.children = slices.Clone(n.children)
	i := n.find(path[0])
	if i < 0 {
		i, n.children = len(n.children), append(n.children, node{key: path[0]})
	}
	n.children[i] = with(n.children[i], path[1:], value)
	return n
}

// set changes a value within a section that has a key a line and ends by the given line.
func (d *document) set(section node, end int, path []string, value node) {
	indent := ""
	if len(section.children) > 0 {
		indent = strings.Repeat(" ", section.children[0].column-1)
		end = d.lastOf(section.children[0].line, end)
	}
	i := section.find(path[0])
	if i < 0 {
		p := &printer{}
		p.entry(with(node{key: path[0]}, path[1:], value), indent)
		d.lines = slices.Insert(d.lines, end, p.lines...)
		return
	}
	old := section.children[i]
	if i+1 < len(section.children) {
		end = d.lastOf(old.line, section.children[i+1].line-1)
	}
	if len(path) > 1 && old.kind == mapping && !old.flow {
		d.set(old, end, path[1:], value)
		return
	}
	p := d.printer(old.line, end)
	p.entry(with(old, path[1:], value), indent)
	d.lines = slices.Replace(d.lines, old.line-1, end, p.finish(indent)...)
}

// lastOf returns the last of some lines that is more than a comment or a gap.
func (d *document) lastOf(first, last int) int {
	for last > first && slices.Contains([]string{"", "---", "...", d.comments[last]}, strings.TrimSpace(d.lines[last-1])) {
		last--
	}
	return last
}

// A printer writes nodes a key or an item a line, among the comments of the
// lines that they replace.
type printer struct {
	lines    []string
	comments map[int]string
}

func (d *document) printer(first, last int) *printer {
	p := &printer{comments: maps.Clone(d.comments)}
	maps.DeleteFunc(p.comments, func(line int, _ string) bool { return line < first || line > last })
	return p
}

// print writes what stood on a line before, or on none if that is zero.
func (p *printer) print(line int, indent, text string) {
	for _, above := range slices.Sorted(maps.Keys(p.comments)) {
		if above < line {
			p.lines = append(p.lines, indent+p.comments[above])
		} else if above == line {
			text += "  " + p.comments[line]
		} else {
			break
		}
		delete(p.comments, above)
	}
	p.lines = append(p.lines, indent+text)
}

func (p *printer) finish(indent string) []string {
	for _, line := range slices.Sorted(maps.Keys(p.comments)) {
		p.lines = append(p.lines, indent+p.comments[line])
	}
	return p.lines
}

func (p *printer) entry(n node, indent string) {
	value := map[kind]string{scalar: " " + quote(n.text)}[n.kind]
	if len(n.children) == 0 {
		value = cmp.Or(value, map[kind]string{sequence: " []", mapping: " {}"}[n.kind])
	}
	p.print(n.line, indent, quote(n.key)+":"+value)
	p.children(n, indent+"  ")
}

func (p *printer) children(n node, indent string) {
	for _, child := range n.children {
		if n.kind == sequence {
			p.print(child.line, indent, "- "+quote(child.text))
		} else {
			p.entry(child, indent)
		}
	}
}

var needsNoQuotes = regexp.MustCompile(`^[A-Za-z0-9]([\w./+ -]*[\w/])?$`)

func quote(s string) string {
	if needsNoQuotes.MatchString(s) && !strings.EqualFold(s, "null") {
		return s
	}
	return strconv.Quote(s) // Go's escapes are among YAML's
}
