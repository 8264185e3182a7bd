package page

import (
	"context"
	"errors"

	"github.com/go-rod/rod/lib/proto"
)

// A Question stands for something that a browser draws outside the page, and so
// in no picture: a dialog, or the list of a select.
type Question struct {
	// Backdrop is a JPEG of the page.
	Backdrop []byte `json:"backdrop"`

	Title   string `json:"title"`
	Message string `json:"message"`
	// Text, if set, is what a text field begins with.
	Text *string `json:"text"`
	// SignIn makes that field the one for a user name, and adds one for a password.
	SignIn bool `json:"signIn"`
	// Refusable adds Cancel to OK.
	Refusable bool `json:"refusable"`

	// Options, if there are any, are listed beneath Box in place of all that.
	Options []Option `json:"options"`
	Box     Box      `json:"box"`
}

// An Option is one line of a select's list.
type Option struct {
	ID       int    `json:"id"`
	Label    string `json:"label"`
	Selected bool   `json:"selected"`
	Disabled bool   `json:"disabled"`
}

// A Reply answers a Question.
type Reply struct {
	Accepted bool
	// Text is that of the field, and Option the ID of the line that was chosen.
	Text, Password string
	Option         int
}

// ShowOverlay draws a Question in a hidden tab, which the caller shows to the user,
// sends their input to, and closes. No page can reach it.
func (b *Browser) ShowOverlay(ctx context.Context, q Question) (*Tab, error) {
	// A tab behind another stops drawing, and one in front of it dismisses its dialog.
	t, err := b.create(ctx, proto.TargetCreateTarget{URL: Blank, NewWindow: true}, true)
	if err != nil {
		return nil, err
	}
	_, err = onMain(ctx, t, func(d *Doc) (struct{}, error) { return call[struct{}](ctx, d, "pose", q) })
	if err != nil {
		return nil, errors.Join(err, t.Close(context.WithoutCancel(ctx)))
	}
	return t, nil
}

// Reply returns the answer to the tab's Question, or nil if there is none yet.
func (t *Tab) Reply(ctx context.Context) (*Reply, error) {
	return onMain(ctx, t, func(d *Doc) (*Reply, error) { return call[*Reply](ctx, d, "reply", struct{}{}) })
}

// Options lists a Select, unless the page draws its list itself.
func (e Element) Options(ctx context.Context) ([]Option, error) {
	return call[[]Option](ctx, e.Doc, "listOptions", idArgs{e.ID})
}

// Choose selects one of a Select's Options.
func (e Element) Choose(ctx context.Context, option int) error {
	_, err := call[struct{}](ctx, e.Doc, "chooseOption", idArgs{option})
	return err
}
