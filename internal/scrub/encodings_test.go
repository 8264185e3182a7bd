package scrub_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"chaperone/internal/scrub"
)

func replace(value, text string) string {
	return scrub.New([]scrub.Secret{{Value: value, StandIn: "‹›"}}).Replace(text)
}

func TestValueIsFoundHoweverItIsEscapedOrSpaced(t *testing.T) {
	const value = "blé  owl/9&in?=#😀"
	for _, text := range []string{
		"bl%C3%A9%20%20owl/9&in?=#%F0%9F%98%80", "bl%c3%a9++owl%2f9%26in%3f%3d%23%f0%9f%98%80", "bl%u00E9%20%20owl/9%26in%3F%3D%23%uD83D%uDE00",
		"bl%25C3%25A9%2520%2520owl%252F9%2526in%253F%253D%2523%25F0%259F%2598%2580",
		"bl&eacute;&nbsp; owl&#x2F;9&amp;amp;in&quest;=&#35;&#128512;", `bl\u00E9  owl\/9\u0026in?=#\ud83d\ude00`,
		`bl\xc3\xa9\ \ owl/9\&in\?=\#\u{1f600}`, "blé owl/9&in?=#😀", "ble\u0301\n\towl/9&\u00adin?=#😀",
	} {
		if got := replace(value, "a "+text+" z"); got != "a ‹› z" {
			t.Errorf("%s becomes %s", text, got)
		}
	}
}

func TestAnyValueIsFoundUnderTwoEncodings(t *testing.T) {
	inner := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	encoders := []func(string) string{
		url.PathEscape, html.EscapeString, func(s string) string { return s },
		func(s string) string { return inner(strconv.QuoteToASCII(s)) },
		func(s string) string { data, _ := json.Marshal(s); return inner(string(data)) },
	}
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[a-z][ -~é世]{4,20}[a-z]`).Draw(t, "value")
		text := value
		for i := range 2 {
			text = encoders[rapid.IntRange(0, len(encoders)-1).Draw(t, fmt.Sprint("encoder", i))](text)
		}
		if got := replace(value, "→"+text+"←"); got != "→‹›←" {
			t.Fatalf("%s becomes %s", text, got)
		}
	})
}

func TestValueIsFoundAnywhereInBase64AndInHex(t *testing.T) {
	const value = "blé  owl>>>???"
	for _, bytes := range []string{value, "bl\xe9  owl>>>???", url.QueryEscape(value)} {
		for _, before := range []string{"", "ada:", "user:"} {
			for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
				text := encoding.EncodeToString([]byte(before + bytes))
				want := text[:len(before)*8/6] + "‹›"
				for _, text := range []string{text, url.QueryEscape(text), text[:12] + "\r\n" + text[12:]} {
					if got := replace(value, text); got != want {
						t.Errorf("%q becomes %s, want %s", text, got, want)
					}
				}
			}
		}
	}
	if got := replace(value, "0x"+hex.EncodeToString([]byte(value))); got != "0x‹›" {
		t.Errorf("in hex it becomes %s", got)
	}
}

func TestLongValueIsFoundWithACharacterMissingOrAdded(t *testing.T) {
	value := []rune("tr0ub4dör&3x")
	for i := range value {
		texts := []string{string(value[:i]) + string(value[i+1:])}
		if i > 0 && i < len(value)-1 {
			texts = append(texts, string(value[:i])+"é"+string(value[i:]))
		}
		for _, text := range texts {
			if got := replace(string(value), "is "+text+" too"); got != "is ‹› too" {
				t.Errorf("%s becomes %s", text, got)
			}
		}
	}
}

func TestTextThatOnlyResemblesAValueStays(t *testing.T) {
	for value, text := range map[string]string{
		"1234": "12 34, 123", "Password1": "Password", "admin": "Admin", "a b c": "abc", "user1@example.com": "user2@example.com",
		"never-shown": "100% &amp; \\n %zz &; \\u12 \xff" + strings.Repeat("%25", 5) + "\\",
	} {
		if got := replace(value, text); got != text {
			t.Errorf("with the secret %s, %q becomes %q", value, text, got)
		}
	}
}
