package page

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

// A Mismatch says that input was held back because it met something other than
// what was measured.
type Mismatch struct {
	Reason string
	// After is the input that had gone through by then, if any.
	After Progress
}

func (m Mismatch) Error() string { return m.Reason }

// Progress is how far a click or a key got.
type Progress string

// The ways in which input can go through in part.
const (
	// Pressed means that the release was held back from what had come under the pointer, such as a menu.
	Pressed Progress = "press"
	// Clicked means that one click of several went through.
	Clicked Progress = "click"
	// KeyDown means that the element heard a key go down, and what else that key would do was held back.
	KeyDown Progress = "key"
)

// ErrUnheard means that input was sent, and the element did not get it.
var ErrUnheard = errors.New("the input did not reach the element")

type expectArgs struct {
	ID     int   `json:"id"`
	Facts  Facts `json:"facts"`
	Keys   bool  `json:"keys"`
	Serial int   `json:"serial"`
	Millis int64 `json:"millis"`
}

// A Check has the page script test input at the moment that it arrives, and
// cancel it if it meets anything but the measured element.
type Check struct {
	tab    *Tab
	serial int
	docs   []*Doc
	// deaf says that the input will reach no listener: the document may run no
	// scripts, or the browser's own list for a select takes the keys.
	deaf bool
}

// Expect starts a check of the mouse or of keys. The caller must Finish it.
func (s Spot) Expect(ctx context.Context, keys bool) (*Check, error) {
	t := s.Element.Doc.tab
	c := &Check{tab: t, serial: t.browser.nextSerial(), deaf: keys && s.Facts.Kind == Select && s.Facts.Expanded}
	t.browser.update(func() { t.mismatch = Mismatch{} })
	lapse := time.Minute
	if deadline, ok := ctx.Deadline(); ok {
		lapse = time.Until(deadline) + time.Second
	}
	args := expectArgs{s.Element.ID, s.Facts, keys, c.serial, lapse.Milliseconds()}
	// The documents around a frame expect nothing, so that what is put over it gets nothing.
	for d := s.Element.Doc; d != nil; d, args.ID = d.parent().Doc, 0 {
		c.docs = append(c.docs, d)
		awake, err := call[bool](ctx, d, "expect", args)
		if err != nil {
			c.release()
			return nil, err
		}
		c.deaf = c.deaf || !awake && args.ID != 0
	}
	return c, nil
}

// Err returns a Mismatch if input has been held back so far.
func (c *Check) Err() error {
	if mismatch := locked(c.tab.browser, func() Mismatch { return c.tab.mismatch }); mismatch.Reason != "" {
		return mismatch
	}
	return nil
}

// Finish ends the check, and says whether the input reached the element.
func (c *Check) Finish(ctx context.Context) error {
	t := c.tab
	c.release()
	arrived := t.browser.await(ctx, time.Second, func() bool {
		return t.arrived == c.serial && (t.heard >= c.serial || t.leavingBy != "" || t.free.Err() != nil || c.docs[0].Gone()) || c.deaf
	}) || locked(t.browser, func() bool { return t.arrived == c.serial })
	if err := c.Err(); err != nil || arrived {
		return err
	}
	return causeOr(ctx, ErrUnheard)
}

func (c *Check) release() {
	for _, d := range c.docs {
		if d.Gone() {
			continue
		}
		c.tab.callToUndo(d.session, func(l caller) error {
			_, err := proto.RuntimeEvaluate{
				Expression: fmt.Sprintf("chaperone.call('release', {serial: %d})", c.serial), UniqueContextID: d.unique, Silent: true,
			}.Call(l)
			return err
		})
	}
}

// Altered reports whether anything within reach of the last two elements that the
// mouse was checked on in this document may have been given another look since.
func (d *Doc) Altered(ctx context.Context, reach int) bool {
	altered, err := call[bool](ctx, d, "altered", struct {
		Reach int `json:"reach"`
	}{reach})
	return altered || err != nil
}
