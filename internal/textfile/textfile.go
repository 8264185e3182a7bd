// Package textfile reads files that people write by hand, and words the
// mistakes in them.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An Error is a mistake in a file. Line counts from 1, and is 0 when the
// mistake has no one place.
type Error struct {
	File    string
	Line    int
	Message string
	// Keys are the settings that Message names, with dots, for a form that has fields for them.
	Keys []string
}

func (e *Error) Error() string {
	switch {
	case e.File == "":
		return e.Message
	case e.Line == 0:
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Parse hands the text of a file to parse, as UTF-8 with \n between lines. An
// *Error that parse returns gets the file's name.
func Parse(path string, maxMegabytes int64, parse func(text string) error) error {
	text, err := read(path, maxMegabytes)
	if err == nil {
		err = parse(text)
	}
	if mistake, ok := errors.AsType[*Error](err); ok {
		mistake.File = filepath.Base(path)
	}
	return err
}

// LineAt returns the number of the line that holds a byte of the text.
func LineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(max(offset, 0), len(text))], "\n")
}

func read(path string, maxMegabytes int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	limit := maxMegabytes << 20
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return "", err
	}
	if int64(len(data)) > limit {
		return "", &Error{Message: fmt.Sprintf("the file is larger than %d MB; check that it is the right one", maxMegabytes)}
	}
	return decode(data)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func decode(data []byte) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return "", err
	}
	text, isUTF8 := lineEnds.Replace(text), utf8.Valid(data)
	// Guessing a legacy code page could change what gets typed.
	if i := strings.IndexFunc(text, func(r rune) bool { return r == 0 || r == utf8.RuneError && !isUTF8 }); i >= 0 {
		return "", &Error{Line: LineAt(text, i), Message: "this line is not UTF-8 text; save the file as UTF-8"}
	}
	return unfence(text), nil
}

// unfence drops the ``` lines around text that was copied from a chat or a
// README. The other lines keep their numbers.
func unfence(text string) string {
	const fence = "```"
	trimmed := strings.TrimSpace(text)
	opening, _, several := strings.Cut(trimmed, "\n")
	if !several || !strings.HasPrefix(opening, fence) || !strings.HasSuffix(trimmed, "\n"+fence) {
		return text
	}
	return strings.Replace(text[:strings.LastIndex(text, fence)], opening, "", 1)
}
