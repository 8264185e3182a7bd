package config

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"chaperone/internal/plain"
	"chaperone/internal/textfile"
)

// The parser's time grows faster than its input, so these are checked first.
const (
	maxDepth  = 16
	maxTokens = 20_000
	maxTabs   = 100
)

// layout matches the spaces that give a line its meaning. Text copied from a
// web page has no-break spaces there, which YAML would read as letters.
var layout = regexp.MustCompile(`(?m)^[ \x{a0}]*(?:(?:-|[\w-]+:)\x{a0})?`)

// A node is a YAML value. Scalars stay as they were typed, so that the
// setting decides what "no" or "010" means, not YAML.
type node struct {
	kind kind
	line int
	// key is the node's name in its mapping, and path its full name.
	key, path string
	text      string
	children  []node
	// column is where the key starts, from 1. flow marks [] and {}.
	column int
	flow   bool
	// folded marks a value with no quotes that YAML has joined from several lines.
	folded bool
	// quoted marks a value in straight quotes, or in a block.
	quoted bool
}

type kind int

const (
	null kind = iota
	scalar
	sequence
	mapping
)

func mistakeAt(line int, format string, args ...any) error {
	return mistakeIn(nil, line, format, args...)
}

func mistakeIn(keys []string, line int, format string, args ...any) error {
	return &textfile.Error{Line: line, Keys: keys, Message: plain.Line(fmt.Sprintf(format, args...))}
}

// mistake reports what is wrong with the value, after its name.
func (n node) mistake(format string, args ...any) error {
	return mistakeIn([]string{n.path}, n.line, "%s %s", plain.Clip(n.path, 80), fmt.Sprintf(format, args...))
}

func plainLayout(text string) string {
	return layout.ReplaceAllStringFunc(text, func(s string) string { return strings.ReplaceAll(s, "\u00a0", " ") })
}

func parseYAML(text string) (node, error) {
	text = plainLayout(text)
	if err := checkTabs(text); err != nil {
		return node{}, err
	}
	tokens, err := onlyDocument(lexer.Tokenize(text))
	if err != nil {
		return node{}, err
	}
	if err := checkTokens(tokens); err != nil {
		return node{}, err
	}
	// Doubled keys are found later, where other spellings count as well.
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return node{}, syntaxMistake(err)
	}
	if len(tokens) == 0 || len(file.Docs) == 0 {
		return node{}, nil
	}
	return convert(file.Docs[0].Body, node{line: tokens[0].Position.Line})
}

// onlyDocument returns the file's content without comments and markers. Left
// to itself, the parser silently drops all that follows an empty document.
func onlyDocument(all token.Tokens) (token.Tokens, error) {
	var content token.Tokens
	ended, directiveLine := false, 0
	for _, t := range all {
		switch {
		case t.Type == token.DirectiveType && len(content) == 0:
			directiveLine = t.Position.Line
		case t.Type == token.CommentType, t.Position.Line == directiveLine:
		case t.Type == token.DocumentHeaderType, t.Type == token.DocumentEndType:
			ended = len(content) > 0
		case ended:
			return nil, mistakeAt(t.Position.Line, "a second document starts here; remove the --- or ... above it")
		default:
			content = append(content, t)
		}
	}
	return content, nil
}

func syntaxMistake(err error) error {
	line, cause := 0, err.Error()
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		line, cause = syntax.GetToken().Position.Line, syntax.GetMessage()
	}
	return mistakeAt(line, `this is not valid YAML (%s); check the indentation, write each setting as "key: value", `+
		`and put text with a colon or a backslash in 'single quotes'`, plain.Clip(cause, 100))
}

func checkTabs(text string) error {
	for i, line := range strings.Split(text, "\n") {
		if strings.Count(line, "\t") > maxTabs {
			return mistakeAt(i+1, "this line has more than %d tabs; remove them", maxTabs)
		}
		if rest := strings.TrimSpace(line); rest != "" && rest[0] != '#' && line[0] == '\t' {
			return mistakeAt(i+1, "this line is indented with a tab, which YAML does not allow; use spaces")
		}
	}
	return nil
}

func checkTokens(tokens token.Tokens) error {
	brackets := 0
	var indents []int
	for i, t := range tokens {
		switch t.Type {
		case token.AliasType, token.AnchorType, token.TagType:
			// No setting needs them, and *.example.com is the likelier intent.
			return mistakeAt(t.Position.Line, "put a value that starts with *, & or ! in quotes; "+
				"YAML aliases and tags are not supported")
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		case token.SequenceEntryType, token.MappingKeyType, token.MappingValueType:
			column := t.Position.Column
			if t.Type == token.MappingValueType && i > 0 {
				column = tokens[i-1].Position.Column
			}
			if brackets == 0 {
				for len(indents) > 0 && indents[len(indents)-1] >= column {
					indents = indents[:len(indents)-1]
				}
				indents = append(indents, column)
			}
		}
		if brackets+len(indents) > maxDepth {
			return mistakeAt(t.Position.Line, "this is nested more than %d levels deep, which no setting is", maxDepth)
		}
		if i >= maxTokens {
			return mistakeAt(t.Position.Line, "the file has too many entries; shorten its lists")
		}
	}
	return nil
}

// convert fills in n, which already has its name and line.
func convert(from ast.Node, n node) (node, error) {
	switch from := from.(type) {
	case nil, *ast.NullNode:
	case *ast.LiteralNode:
		n.kind, n.text, n.quoted = scalar, from.Value.Value, true
	case ast.ScalarNode:
		n.kind, n.text = scalar, from.GetToken().Value
		n.quoted = from.GetToken().Type == token.DoubleQuoteType || from.GetToken().Type == token.SingleQuoteType
		n.folded = from.GetToken().Type == token.StringType && strings.Contains(strings.TrimSpace(from.GetToken().Origin), "\n")
	case *ast.SequenceNode:
		n.kind, n.flow = sequence, from.IsFlowStyle
		for _, value := range from.Values {
			child, err := convert(value, node{line: value.GetToken().Position.Line, path: n.path})
			if err != nil {
				return n, err
			}
			n.children = append(n.children, child)
		}
	case ast.MapNode:
		whole, ok := from.(*ast.MappingNode)
		n.kind, n.flow = mapping, ok && whole.IsFlowStyle
		for pairs := from.MapRange(); pairs.Next(); {
			name := pairs.Key().GetToken()
			key, _ := unquote(strings.TrimSpace(visible(name.Value)))
			path := strings.TrimPrefix(n.path+"."+key, ".")
			child, err := convert(pairs.Value(), node{line: name.Position.Line, column: name.Position.Column, key: key, path: path})
			if err != nil {
				return n, err
			}
			n.children = append(n.children, child)
		}
	default:
		return n, mistakeAt(n.line, `write this as "key: value"`)
	}
	return n, nil
}
