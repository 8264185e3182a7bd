package tool

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"net/url"
	"strings"
)

// A Target is what a call would touch, as measured by its Set. Its strings
// come from applications and models, so they are shown only as plain text.
type Target struct {
	// Action is a short plain sentence with no full stop, such as "Press Ctrl+S".
	Action string `json:"action"`
	// Frame is a fresh picture of the surface. Look-only calls may have none.
	Frame *Frame `json:"frame,omitempty"`
	// Detail shows at least the Surroundings at full resolution, for the user only.
	Detail *Frame `json:"-"`

	Gesture Gesture `json:"gesture,omitempty"`
	// Path is the point, or the points of a drag in order, in Frame's pixels.
	Path []image.Point `json:"path,omitempty"`
	// Box is the element, or the window that gets the keys, in Frame's pixels.
	Box image.Rectangle `json:"box,omitzero"`
	// Direction is up, down, left or right for a Scroll.
	Direction string `json:"direction,omitempty" scrub:"-"`
	// Text is the whole text that would be typed.
	Text string `json:"text,omitempty"`
	// Keys are the chords that would be pressed, or held during a click.
	Keys []Chord `json:"keys,omitempty" scrub:"-"`

	// Role and Name identify the element. No name means unknown, not harmless.
	// Whatever takes text has the Role "textbox" or "searchbox".
	Role   string `json:"role,omitempty" scrub:"locator"`
	Name   string `json:"name,omitempty" scrub:"locator"`
	App    string `json:"app,omitempty" scrub:"locator"`
	Window string `json:"window,omitempty"`
	// Program is what the window itself calls its application, if that is not App.
	// A saved grant or secret may have that name.
	Program string `json:"program,omitempty" scrub:"locator"`

	// Context is what stands around the element, and Drop what stands where a drag ends.
	Context Context `json:"context,omitzero"`
	Drop    Context `json:"drop,omitzero"`
	// DropOn is the name of the element where a drag ends, if that is another.
	DropOn string `json:"drop_on,omitempty" scrub:"locator"`
	// Replaces is the text that Text would take the place of.
	Replaces string `json:"replaces,omitempty"`

	// Site is the host of the document that holds the element, with its port
	// if the address has one.
	Site string `json:"site,omitempty" scrub:"locator"`
	// Password marks a password field.
	Password bool `json:"password,omitempty"`
	// Insecure marks a document that came unencrypted from another machine.
	Insecure bool `json:"insecure,omitempty"`
	// Shell marks a terminal or a run-command box, where text is a command.
	Shell bool `json:"shell,omitempty"`
	// DeletesText says that each Delete among Keys would only edit text, or
	// clear a spreadsheet's cells. It is false in doubt.
	DeletesText bool `json:"deletes_text,omitempty"`
	// Pastes marks input that would paste, and Clipboard is the start of what
	// it would paste. That is for the user only.
	Pastes    bool   `json:"pastes,omitempty"`
	Clipboard string `json:"-"`

	Effect Effect `json:"effect,omitempty"`
	// Destination is the whole URL that is opened, or that a link or form leads to.
	Destination string `json:"destination,omitempty" scrub:"address"`
	// Private says that Destination is a private address which the settings admit.
	Private bool `json:"private,omitempty"`
	// Submit is the name of the button that Enter would stand for, in a SubmitForm.
	Submit string `json:"submit,omitempty" scrub:"locator"`
	// Write is set if this is no call, but a request that one has set off.
	Write *Write `json:"write,omitempty"`
	// NeedsFile marks an Upload that has no file until the user picks one.
	NeedsFile bool `json:"needs_file,omitempty"`
	// Labels are the words on all else that the call would work, such as an
	// option or a drop target, and on the element itself where Name differs from
	// what it shows. They are for hooks alone, as they may hold a password.
	Labels []string `json:"-"`
	// MayPress are those of the Labels that keys would reach only by moving on from the element.
	MayPress []string `json:"-"`
	// Distant are the words on buttons far from the element. Enter stands for one of those only if it sends, as in a chat.
	Distant []string `json:"-"`
	// Icon is what a page calls the picture on a control that has no words.
	Icon string `json:"-"`
	// Foreign marks a tab that the agent neither opened nor has switched to,
	// or for CloseTab, one that it did not open.
	Foreign bool `json:"foreign,omitempty"`
	// Discards marks a call that closes a window, or that leaves or closes a page
	// against its objection or without being able to ask it.
	Discards bool `json:"discards,omitempty"`
	// Dismisses marks a no to a dialog that the browser itself shows.
	Dismisses bool `json:"dismisses,omitempty"`

	// Warnings are sentences about effects that the user might not expect.
	Warnings []string `json:"warnings,omitempty"`
	// Identity tells the element from all others like it. State is what input
	// changes about it, such as a tick, and Traits is all else that was measured.
	Identity, State, Traits Fingerprint `json:"-"`

	Evidence Evidence `json:"-"`
}

// Evidence is a Set's own account of what Inspect saw, handed back to Act.
type Evidence interface {
	// Check returns an error wrapping ErrChanged if the surface now differs.
	Check(context.Context) error
}

// A Gesture is the kind of input that a call would send.
type Gesture string

// The gestures. A call that sends no input has the empty Gesture.
const (
	Click  Gesture = "click"
	Move   Gesture = "move"
	Drag   Gesture = "drag"
	Scroll Gesture = "scroll"
	Type   Gesture = "type"
	Press  Gesture = "press"
)

// An Effect is what a call does that the policy has a rule for.
type Effect string

// The effects. Any other call has the empty Effect.
const (
	Open       Effect = "open"    // opens, fetches or downloads Destination
	Revisit    Effect = "revisit" // back, forward, reload or a blank tab
	Resend     Effect = "resend"  // a reload that sends a form again
	FollowLink Effect = "link"    // input on a link to Destination
	SubmitForm Effect = "submit"  // input that sends a form to Destination
	SwitchTab  Effect = "switch_tab"
	CloseTab   Effect = "close_tab"
	Upload     Effect = "upload"
	RunScript  Effect = "script" // runs Text in the page
	Launch     Effect = "launch" // starts the application App
	Raise      Effect = "raise"  // gives a window the focus
	Send       Effect = "send"   // a script's Write to Destination
)

// SiteOf returns a URL's host, with its port if it has one, or "" if it has no host.
func SiteOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Host)
}

// Place says where the action lands, as in "in Mousepad · notes.txt · at 212, 188".
func (t Target) Place() string {
	var parts []string
	if t.App != "" && t.Effect != Launch {
		parts = append(parts, "in "+t.App)
	}
	if t.Site != "" && t.Effect != Open {
		parts = append(parts, "on "+t.Site)
	}
	title := t.Window
	if i := strings.LastIndex(title, " - "); i >= 0 && (strings.EqualFold(title[i+len(" - "):], t.App) || strings.EqualFold(title[i+len(" - "):], t.Program)) {
		title = title[:i]
	}
	if title != "" && !strings.EqualFold(title, t.App) && !strings.EqualFold(title, t.Program) {
		// A long title is mostly a path, whose end says the most.
		const longest = 32
		if runes := []rune(title); len(runes) > longest {
			title = "…" + string(runes[len(runes)-longest+1:])
		}
		parts = append(parts, title)
	}
	if verb, ok := map[Effect]string{FollowLink: "leads to ", SubmitForm: "submits a form to "}[t.Effect]; ok {
		site := SiteOf(t.Destination)
		if site == t.Site {
			site = "the same site"
		}
		parts = append(parts, verb+cmp.Or(site, "no site"))
	}
	if at := t.Coordinates(); at != "" {
		parts = append(parts, at)
	}
	return strings.Join(parts, " · ")
}

// Coordinates gives the ends of a drag, or the point of a click on what has no name.
func (t Target) Coordinates() string {
	if n := len(t.Path); n == 1 && t.Name == "" {
		return fmt.Sprintf("at %d, %d", t.Path[0].X, t.Path[0].Y)
	} else if n > 1 {
		from, to := t.Path[0], t.Path[n-1]
		return fmt.Sprintf("from %d, %d to %d, %d", from.X, from.Y, to.X, to.Y)
	}
	return ""
}

// ShowsPoint reports whether a mark needs the point besides the Box. A small
// named element is the same wherever it is clicked, and a point would cover its words.
func (t Target) ShowsPoint() bool {
	const width, height = 520, 110
	return len(t.Path) > 0 && (t.Box.Empty() || t.Box.Dx() > width || t.Box.Dy() > height || t.Name == "" && t.Box.Dx() > height)
}
