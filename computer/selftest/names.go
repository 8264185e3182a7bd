package selftest

import (
	"context"
	_ "embed" // for the page
	"errors"
	"image"
	"slices"
	"strings"

	"chaperone/computer/screen"
)

// PageHTML is a page with one large button over one large password field. The
// test window's toolkit names no controls, and a browser is on every system.
// Its button asks the page's server for PressedPath.
//
//go:embed page.html
var PageHTML string

// What PageHTML holds.
const (
	ButtonName  = "Self-test button"
	PressedPath = "/pressed"

	fieldName = "Self-test password"
	pageTitle = "Self-test page"
)

// checkNames only reads: the browser's window gets no input.
func (r *trial) checkNames(ctx context.Context) (string, error) {
	if names, ok := r.Driver.(interface{ Reachable(context.Context) bool }); ok && !names.Reachable(ctx) {
		return "", Unchecked("no accessibility service is running", nil)
	}
	if r.target.Unplaced {
		return "", Unchecked("this desktop does not tell where a window is", nil)
	}
	closePage, err := r.OpenPage(ctx)
	if err != nil {
		return "", Unchecked("it needs a browser's window, and none opened", err)
	}
	defer closePage()
	return r.taken(func(ctx context.Context) (string, error) {
		// A browser builds its tree only once it has been asked.
		screen.PollEvery(ctx, 4*lookPause, answerLimit, func() bool { err = r.readPage(ctx); return err == nil })
		return "a button and a password field in a browser's window were named rightly", err
	})(ctx)
}

func (r *trial) readPage(ctx context.Context) error {
	stack, err := r.Driver.Windows()
	i := slices.IndexFunc(stack, func(w screen.Window) bool { return strings.HasPrefix(w.Title, pageTitle) })
	if i < 0 {
		return Unchecked("it needs a browser's window, and none is on this screen", err)
	}
	w := stack[i]
	at := func(percent int) (screen.Element, error) {
		return r.Driver.ElementAt(ctx, w, image.Pt(centre(w.Content).X, w.Content.Min.Y+w.Content.Dy()*percent/100))
	}
	button, err := at(45)
	field, err2 := at(85)
	switch err = errors.Join(err, err2); {
	case err != nil:
		return Failure("the browser's window could not be read", err)
	case button.Role != screen.RoleButton || button.Name != ButtonName:
		return Failure("a button was not named rightly", nil)
	case field.Name != fieldName || !field.Password:
		return Failure("a password field was not recognised", nil)
	}
	return nil
}
