// Package textfile reads files that people write by hand, and words the
// mistakes in them.
package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// An Error is a mistake in a file. Line counts from 1, and is 0 when the
// mistake has no one place.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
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
	text := string(data)
	if order := utf16Order(data); order != nil {
		if len(data)%2 != 0 {
			return "", &Error{Message: "the file is UTF-16 but ends in half a character; save it again as UTF-8"}
		}
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = order.Uint16(data[2*i:])
		}
		text = string(utf16.Decode(units))
	}
	text = lineEnds.Replace(strings.TrimLeft(text, "\ufeff"))
	for i, r := range text {
		// Guessing a legacy code page could change what gets typed.
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			return "", &Error{Line: LineAt(text, i), Message: "this line is not UTF-8 text; save the file as UTF-8"}
		}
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

// utf16Order recognises UTF-16 by its mark, or by a first character from ASCII.
func utf16Order(data []byte) binary.ByteOrder {
	switch {
	case len(data) < 2:
		return nil
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), data[0] != 0 && data[1] == 0:
		return binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), data[0] == 0 && data[1] != 0:
		return binary.BigEndian
	}
	return nil
}
