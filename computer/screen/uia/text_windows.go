package uia

import (
	"errors"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows"

	"chaperone/computer/screen"
	"chaperone/computer/screen/controltree"
)

const (
	// maxRanges is how many ranges of visible text are read. Some editors have one for each line.
	maxRanges = 200
	// maxCaret is how far into a text the caret's place is counted.
	maxCaret = 1 << 20
)

var sendMessageTimeout = windows.NewLazySystemDLL("user32.dll").NewProc("SendMessageTimeoutW")

func (t *tree) Text(field controltree.Node, limit int) (text controltree.Text, _ error) {
	e := t.elements[field.Handle]
	if e.password {
		return passwordDots(e.description, limit)
	}
	content, err := t.pattern(e.object, textPattern)
	if err != nil {
		return text, err
	}
	visible, _, _ := t.fetchAll(maxRanges, content, getVisibleRanges) // Not all can tell.
	for _, textRange := range visible {
		text.Shown += textOf(textRange, max(0, limit-len(text.Shown)))
	}
	if field.Role == screen.RoleTerminal {
		return controltree.Text{Value: strings.TrimSpace(text.Shown)}, nil
	}
	whole, err := t.fetch(content, getDocumentRange)
	if err != nil {
		return text, err
	}
	text.Value = textOf(whole, limit)
	// With nothing selected, the selection is an empty range at the caret.
	if selected, _, _ := t.fetchAll(1, content, getTextSelection); len(selected) > 0 {
		const start, end = 0, 1
		if text.Selection = textOf(selected[0], limit); invoke(whole, moveEndpointByRange, end, address(selected[0]), start) == nil {
			text.Caret = utf8.RuneCountInString(textOf(whole, maxCaret))
		}
	}
	return text, nil
}

// textOf returns "" for a range that cannot be read.
func textOf(textRange *ole.IUnknown, limit int) string {
	var text *uint16
	if invoke(textRange, getText, uintptr(limit), uintptr(unsafe.Pointer(&text))) != nil || text == nil {
		return ""
	}
	defer ole.SysFreeString((*int16)(unsafe.Pointer(text))) //nolint:errcheck // At worst it leaks.
	return ole.BstrToString(text)
}

// passwordDots asks a classic field for its length, as UI Automation withholds its value.
func passwordDots(d description, limit int) (controltree.Text, error) {
	const getTextLength, abortIfHung, milliseconds = 0x000e, 2, 200
	if !d.isClassicField() {
		return controltree.Text{}, errors.ErrUnsupported
	}
	var length uintptr
	if ok, _, _ := sendMessageTimeout.Call(d.window, getTextLength, 0, 0, abortIfHung, milliseconds, uintptr(unsafe.Pointer(&length))); ok == 0 {
		return controltree.Text{}, screen.ErrStalled
	}
	return controltree.Text{Value: strings.Repeat("•", int(min(length, uintptr(limit))))}, nil
}
