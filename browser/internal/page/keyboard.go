package page

import (
	"context"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/proto"

	"chaperone/agent/tool"
)

// A key is how a page sees one key of a US keyboard.
type key struct {
	name, code string
	number     int
	text       string
}

var namedKeys = map[string]key{
	"ctrl": {"Control", "ControlLeft", 17, ""}, "alt": {"Alt", "AltLeft", 18, ""},
	"shift": {"Shift", "ShiftLeft", 16, ""}, "super": {"Meta", "MetaLeft", 91, ""},
	"enter": {"Enter", "Enter", 13, "\r"}, "tab": {"Tab", "Tab", 9, ""}, "space": {" ", "Space", 32, " "},
	"escape": {"Escape", "Escape", 27, ""}, "backspace": {"Backspace", "Backspace", 8, ""},
	"delete": {"Delete", "Delete", 46, ""}, "insert": {"Insert", "Insert", 45, ""},
	"home": {"Home", "Home", 36, ""}, "end": {"End", "End", 35, ""},
	"pageup": {"PageUp", "PageUp", 33, ""}, "pagedown": {"PageDown", "PageDown", 34, ""},
	"left": {"ArrowLeft", "ArrowLeft", 37, ""}, "up": {"ArrowUp", "ArrowUp", 38, ""},
	"right": {"ArrowRight", "ArrowRight", 39, ""}, "down": {"ArrowDown", "ArrowDown", 40, ""},
	"capslock": {"CapsLock", "CapsLock", 20, ""}, "numlock": {"NumLock", "NumLock", 144, ""},
	"scrolllock": {"ScrollLock", "ScrollLock", 145, ""}, "menu": {"ContextMenu", "ContextMenu", 93, ""},
	"print": {"PrintScreen", "PrintScreen", 44, ""}, "pause": {"Pause", "Pause", 19, ""},
}

// The keys that give digits and signs, without and with Shift.
const (
	unshifted = "0123456789;=,-./`[\\]'"
	shifted   = ")!@#$%^&*(:+<_>?~{|}\""
)

var (
	signCodes   = strings.Fields("Semicolon Equal Comma Minus Period Slash Backquote BracketLeft Backslash BracketRight Quote")
	signNumbers = []int{186, 187, 188, 189, 190, 191, 192, 219, 220, 221, 222}
	// On macOS, editing keys are commands of the application, which DevTools passes by.
	editingCommands = map[string]string{
		"Super+A": "selectAll", "Super+C": "copy", "Super+X": "cut", "Super+V": "paste", "Super+Z": "undo", "Shift+Super+Z": "redo",
	}
	macCommands = map[string]string{
		"Ctrl+A": "selectAll", "Super+Left": "moveToBeginningOfLine", "Super+Right": "moveToEndOfLine",
		"Super+Up": "moveToBeginningOfDocument", "Super+Down": "moveToEndOfDocument",
		"Alt+Left": "moveWordLeft", "Alt+Right": "moveWordRight", "Alt+Backspace": "deleteWordBackward",
	}
)

// keyOf returns the key for a canonical name or a character.
func keyOf(name string, shift bool) key {
	if k, ok := namedKeys[name]; ok {
		return k
	}
	r, size := utf8.DecodeRuneInString(name)
	if size < len(name) {
		n, _ := strconv.Atoi(name[1:]) // all other names are function keys
		return key{name: "F" + name[1:], code: "F" + name[1:], number: 111 + n}
	}
	k := key{name: name}
	if i := max(strings.IndexRune(unshifted, r), strings.IndexRune(shifted, r)); i >= 0 {
		if k.code, k.number = "Digit"+unshifted[i:i+1], '0'+i; i > 9 {
			k.code, k.number = signCodes[i-10], signNumbers[i-10]
		}
		if shift {
			k.name = shifted[i : i+1]
		}
	} else if upper := unicode.ToUpper(r); r < utf8.RuneSelf {
		k.code, k.number = "Key"+string(upper), int(upper)
	}
	if shift {
		k.name = strings.ToUpper(k.name)
	}
	k.text = k.name
	return k
}

func modifierBits(chord tool.Chord) (bits int) {
	for bit, name := range []string{"alt", "ctrl", "super", "shift"} {
		if slices.Contains(chord, name) {
			bits |= 1 << bit
		}
	}
	return bits
}

func keyEvent(k key, held tool.Chord) proto.InputDispatchKeyEvent {
	return proto.InputDispatchKeyEvent{
		Type: proto.InputDispatchKeyEventTypeKeyUp, Modifiers: modifierBits(held),
		Key: k.name, Code: k.code, WindowsVirtualKeyCode: k.number,
	}
}

func (t *Tab) keyDown(ctx context.Context, k key, held tool.Chord) error {
	event := keyEvent(k, held)
	event.Type = proto.InputDispatchKeyEventTypeRawKeyDown
	commanding := slices.ContainsFunc(held, func(name string) bool { return name != "shift" && tool.IsModifier(name) })
	if k.text != "" && !commanding {
		event.Type, event.Text = proto.InputDispatchKeyEventTypeKeyDown, k.text
	}
	if command, ok := editingCommands[held.String()]; ok {
		event.Commands = []string{command}
	} else if command, ok := macCommands[held.String()]; ok && runtime.GOOS == "darwin" {
		event.Commands = []string{command}
	}
	return event.Call(t.on(ctx))
}

// keyUp releases a key, after a cancellation too.
func (t *Tab) keyUp(k key, held tool.Chord) {
	t.callToUndo(t.sessionID(), func(l caller) error { return keyEvent(k, held).Call(l) })
}

// Press presses a chord, and releases it after a time.
func (t *Tab) Press(ctx context.Context, chord tool.Chord, hold time.Duration) error {
	shift := slices.Contains(chord, "shift")
	for i, name := range chord {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		k := keyOf(name, shift)
		defer t.keyUp(k, chord[:i])
		if err := t.keyDown(ctx, k, chord[:i+1]); err != nil {
			return err
		}
	}
	if hold > 0 {
		t.Pause(ctx, hold)
	}
	return context.Cause(ctx)
}

// Type types one character. A newline presses Enter, and a tab presses Tab.
func (t *Tab) Type(ctx context.Context, r rune) error {
	if name, ok := map[rune]string{'\n': "enter", '\t': "tab", ' ': "space"}[r]; ok {
		return t.Press(ctx, tool.Chord{name}, 0)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	var held tool.Chord
	if unicode.IsUpper(r) || strings.ContainsRune(shifted, r) {
		held = tool.Chord{"shift"}
	}
	k := keyOf(string(r), false)
	defer t.keyUp(k, held)
	return t.keyDown(ctx, k, held)
}

// Insert enters text in one piece, as an input method does.
func (t *Tab) Insert(ctx context.Context, text string) error {
	return proto.InputInsertText{Text: text}.Call(t.on(ctx))
}
