package screen

import (
	"context"
	"crypto/sha256"
	"errors"
	"image"
	"strings"
)

// A Reader tells what is in a window, from the system's accessibility service.
// Its methods return promptly whatever the application does: with ErrStalled if
// it does not answer, and with ErrUnreadable if it publishes nothing.
type Reader interface {
	// ElementAt returns the element at a point of a window. It is the zero
	// Element where there is only a container.
	ElementAt(ctx context.Context, w Window, p image.Point) (Element, error)
	// FocusIn returns the element that has the focus or, in a Menu, the highlight.
	// A window that lacks the focus itself may be unreadable.
	FocusIn(ctx context.Context, w Window) (Element, error)
	// DefaultIn returns the button that Enter stands for, or the zero Element.
	DefaultIn(ctx context.Context, w Window) (Element, error)
	// ControlsIn returns the controls that a window shows, but for a table's cells.
	ControlsIn(ctx context.Context, w Window) ([]Element, error)
	// TextsIn returns all that a window shows as text.
	TextsIn(ctx context.Context, w Window) ([]Text, error)
}

// A ContextReader is a Reader that can tell what stands around an element.
type ContextReader interface {
	// Around reads a window for the sake of one element, which may be the zero Element.
	Around(ctx context.Context, w Window, e Element) (Around, error)
}

// Around is what a window shows, without its menus, its status bar and most of its tables.
type Around struct {
	Parts []Part
	// Row has the cells beside the element, from left to right, if it is a cell.
	Row []Part
	// Selected has one Part for each selected row, file or range of cells.
	Selected []Part
}

// A Part is a control, or with the Role [RoleText] a label.
type Part struct {
	Element
	// Value is what a field or a cell holds. For a password it is one dot for each character.
	Value string
	// Caret and Selection are those of a field that has the focus.
	Caret     int
	Selection string
}

// ErrUnreadable reports a window whose application does not say what is in it.
var ErrUnreadable = errors.New("the application does not describe its window")

// The roles that the desktop tools treat specially. The others are plain words too.
const (
	RoleButton       = "button"
	RoleCell         = "cell"
	RoleColumnHeader = "columnheader"
	RoleRowHeader    = "rowheader"
	RoleMenu         = "menu"
	RoleMenuItem     = "menu item"
	RoleSearchBox    = "searchbox"
	RoleTerminal     = "terminal"
	RoleText         = "text"
	RoleTextBox      = "textbox"
)

// An Element is a control in a window. The zero Element is an unknown one.
type Element struct {
	// ID is the same for as long as the control exists.
	ID string
	// Name is the control's label, and never the text entered in it.
	Role, Name string
	// Box is empty if the application cannot say where the control is.
	Box image.Rectangle
	// Labels are the names of other controls that the same input may work.
	Labels []string

	// Mnemonic is the underlined letter, in lower case. Only ControlsIn reads it.
	Mnemonic string

	Password, Multiline, Focusable bool
	// InSheet marks a spreadsheet's cell. The cells of a list of files have the same Role.
	InSheet bool
	// Toggles marks a button that stays down, and Checked one that is.
	Toggles, Checked bool
	// Opens marks a control whose job is to open a menu.
	Opens bool
	// HidesFocus marks a field that may have the focus without saying so.
	HidesFocus bool
	// Worded marks a control that is known to show words, and no mere icon.
	Worded bool
	// InBar marks a part of a tool bar.
	InBar bool
}

// TakesText reports whether the element is a field.
func (e Element) TakesText() bool { return e.Role == RoleTextBox || e.Role == RoleSearchBox }

// A Text is what one element shows.
type Text struct {
	// ID is the Element's.
	ID string
	// Box is the whole window if the application cannot say where the text is.
	Box         image.Rectangle
	Name, Value string
	// Partial marks an element with more in it than was read, such as a spreadsheet.
	Partial bool
	// Masked marks a field that shows dots in place of its text.
	Masked bool
}

// A Selection is one of the places that a paste takes from.
type Selection int

// The selections. Only X11 has a Primary one, which is the text last selected.
const (
	Clipboard Selection = iota
	Primary
)

// A Clip is what a Selection holds. The zero Clip is nothing.
type Clip struct {
	// Text is the start of the text.
	Text string
	// Opaque is set if there is something, but it could not be read as text.
	Opaque bool
	// Private is set if it comes from a Private window's application. It is not read.
	Private bool
	// Mark differs between two Clips with different contents.
	Mark string
}

// ClipOf returns the Clip of a whole text.
func ClipOf(text string) Clip {
	sum := sha256.Sum256([]byte(text))
	return Clip{Text: strings.ToValidUTF8(text[:min(len(text), MaxClipText)], "\ufffd"), Mark: string(sum[:])}
}
