package tool

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var modifiers = []string{"ctrl", "alt", "shift", "super"}

// keyAliases lists each canonical name with its other spellings, in lower case
// and without underscores. Keys that do the same share a name, so that a
// refused chord cannot be reached by another spelling.
var keyAliases = map[string]string{
	"ctrl":  "control ctl controll controlr ctrll ctrlr controlleft controlright",
	"alt":   "option opt altl altr altleft altright",
	"shift": "shiftl shiftr shiftleft shiftright",
	"super": "cmd command meta win windows superl superr metal metar metaleft metaright",

	"enter": "return kpenter", "tab": "", "space": "spacebar", "escape": "esc",
	"backspace": "", "delete": "del kpdelete", "insert": "ins kpinsert",
	"home": "kphome", "end": "kpend",
	"pageup": "pgup prior kppageup", "pagedown": "pgdn next kppagedown",
	"left": "arrowleft kpleft", "right": "arrowright kpright",
	"up": "arrowup kpup", "down": "arrowdown kpdown",
	"capslock": "", "numlock": "", "scrolllock": "",
	"menu": "contextmenu", "print": "printscreen", "pause": "",

	"+": "plus kpadd", "-": "minus kpsubtract", "*": "asterisk kpmultiply", "/": "slash kpdivide",
	"=": "equal equals", ".": "period dot kpdecimal", ",": "comma", ";": "semicolon", ":": "colon",
	"'": "apostrophe quote", `"`: "quotedbl", "`": "grave backquote", "~": "asciitilde",
	`\`: "backslash", "|": "bar", "[": "bracketleft", "]": "bracketright",
	"{": "braceleft", "}": "braceright", "(": "parenleft", ")": "parenright",
	"<": "less", ">": "greater", "?": "question", "!": "exclam", "@": "at", "#": "numbersign",
	"$": "dollar", "%": "percent", "^": "asciicircum", "&": "ampersand", "_": "underscore",
}

var keyTitles = map[string]string{
	"pageup": "PageUp", "pagedown": "PageDown",
	"capslock": "CapsLock", "numlock": "NumLock", "scrolllock": "ScrollLock",
}

func canonicalKey(name string) (string, bool) {
	name = strings.ToLower(name)
	if r, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) {
		return name, r != utf8.RuneError && unicode.IsPrint(r)
	}
	name = strings.ReplaceAll(name, "_", "")
	for key, aliases := range keyAliases {
		if name == key || slices.Contains(strings.Fields(aliases), name) {
			return key, true
		}
	}
	if n, ok := numbered(name, "f"); ok && n >= 1 && n <= 24 {
		return name, true
	}
	if n, ok := numbered(name, "kp"); ok && n >= 0 && n <= 9 {
		return strconv.Itoa(n), true
	}
	return "", false
}

func numbered(name, prefix string) (int, bool) {
	n, err := strconv.Atoi(strings.TrimPrefix(name, prefix))
	return n, err == nil && name == prefix+strconv.Itoa(n)
}

// Keypad begins the name of a key on the keypad, as in "kp1", "kp+" and "kpenter".
const Keypad = "kp"

var keypadKey = regexp.MustCompile(`(?i)^kp_?(\d|enter|add|subtract|multiply|divide|decimal)$`)

// OnKeypad is [ParseChords] for those who send the keys. It keeps the keypad's
// keys apart, which for any rule are the same as their twins.
func OnKeypad(text string) ([]Chord, error) {
	return parseChords(text, func(name, key string) string {
		if keypadKey.MatchString(name) {
			return Keypad + key
		}
		return key
	})
}
