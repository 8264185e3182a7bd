package textfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chaperone/internal/textfile"
)

func read(t *testing.T, data string) (text string, err error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
		t.Fatal(err)
	}
	err = textfile.Parse(path, 1, func(s string) error {
		text = s
		return nil
	})
	return text, err
}

func TestEveryWayOfSavingGivesTheSameText(t *testing.T) {
	for name, data := range map[string]string{
		"plain":             "a\nü😀\n",
		"BOM and CRLF":      "\xef\xbb\xbfa\r\nü😀\r\n",
		"CR":                "a\rü😀\r",
		"UTF-16 of Notepad": "\xff\xfea\x00\r\x00\n\x00\xfc\x00\x3d\xd8\x00\xde\n\x00",
		"UTF-16 big-endian": "\xfe\xff\x00a\x00\n\x00\xfc\xd8\x3d\xde\x00\x00\n",
	} {
		if got, err := read(t, data); got != "a\nü😀\n" || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestMarkdownFenceGoesAndLinesKeepTheirNumbers(t *testing.T) {
	if got, err := read(t, "\n```yaml\na: 1\n```\n"); got != "\n\na: 1\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestUnreadableTextIsRefusedWithItsPlace(t *testing.T) {
	for want, data := range map[string]string{
		"notes.txt:2: this line is not UTF-8":        "a\nGr\xfc\xdfe\n",
		"notes.txt:3: this line is not UTF-8":        "a\nb\nc\x00",
		"notes.txt:1: this line is not UTF-8 text":   "a\x00\n\x00", // UTF-16 with no mark
		"notes.txt:1: this line is not UTF-8":        "\xff\xfea\x00b",
		"notes.txt: the file is larger than 1 MB; c": strings.Repeat("a", 1<<20+1),
	} {
		if _, err := read(t, data); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSuggestionIsOnlyForANearMiss(t *testing.T) {
	known := []string{"ask", "allowed_urls", "blocked_urls"}
	for typed, want := range map[string]string{
		"alowed_urls": `did you mean "allowed_urls"?`,
		"Block URLs":  `did you mean "blocked_urls"?`,
		"aks":         `did you mean "ask"?`,
		"colour":      "use one of ask, allowed_urls, blocked_urls",
	} {
		if got := textfile.Suggest(typed, known); got != want {
			t.Errorf("%s: got %s, want %s", typed, got, want)
		}
	}
}
