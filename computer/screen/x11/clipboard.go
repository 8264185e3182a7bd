package x11

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
)

// maxPieceWords bounds one piece of a transfer.
const maxPieceWords = 1 << 20

// Clip implements [screen.Driver].
func (d *Driver) Clip(ctx context.Context, which screen.Selection) screen.Clip {
	selection := xproto.Atom(xproto.AtomPrimary)
	if which == screen.Clipboard {
		selection = d.conn.Atom("CLIPBOARD")
	}
	reply, err := xproto.GetSelectionOwner(d.conn.X, selection).Reply()
	switch {
	case err != nil || reply.Owner == 0:
		return screen.Clip{}
	case d.isPrivate(reply.Owner):
		return screen.Clip{Private: true, Mark: "private"}
	}
	for _, format := range []string{"UTF8_STRING", "STRING"} {
		start, sum := &prefixBuffer{}, sha256.New()
		if d.fetch(ctx, selection, format, io.MultiWriter(start, sum)) {
			return screen.Clip{Text: strings.ToValidUTF8(string(*start), "\ufffd"), Mark: string(sum.Sum(nil))}
		}
	}
	// The time at which the owner took the selection tells one picture from the next.
	var taken prefixBuffer
	d.fetch(ctx, selection, "TIMESTAMP", &taken)
	return screen.Clip{Opaque: true, Mark: fmt.Sprintf("%d %x", reply.Owner, []byte(taken))}
}

// A prefixBuffer keeps the first bytes written to it.
type prefixBuffer []byte

func (h *prefixBuffer) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), screen.MaxClipText-len(*h))]...)
	return len(p), nil
}

// fetch reports whether the owner gave the whole selection in a format.
func (d *Driver) fetch(ctx context.Context, selection xproto.Atom, format string, to io.Writer) bool {
	// With a window for each request, a late answer cannot pass for the next one.
	requestor, err := xproto.NewWindowId(d.conn.X)
	if err != nil || ctx.Err() != nil {
		return false
	}
	xproto.CreateWindow(d.conn.X, 0, requestor, d.conn.Root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil)
	defer xproto.DestroyWindow(d.conn.X, requestor)
	property := d.conn.Atom("CHAPERONE_CLIP")
	xproto.ConvertSelection(d.conn.X, requestor, selection, d.conn.Atom(format), property, xproto.TimeCurrentTime)
	if !d.awaitSelection(ctx, requestor) {
		return false
	}

	// Taking a piece deletes it, which asks the owner for the next.
	var piece *xproto.GetPropertyReply
	take := func() bool {
		piece, err = xproto.GetProperty(d.conn.X, true, requestor, property, xproto.AtomAny, 0, maxPieceWords).Reply()
		return err != nil || piece.Type != xproto.AtomNone
	}
	if !take() || err != nil {
		return false
	}
	inPieces := piece.Type == d.conn.Atom("INCR")
	for {
		if inPieces && !screen.Poll(ctx, shortTimeout, take) || err != nil || ctx.Err() != nil || piece.BytesAfter > 0 {
			return false
		}
		_, _ = to.Write(piece.Value) // A write to memory cannot fail.
		if !inPieces || len(piece.Value) == 0 {
			return true
		}
	}
}

func (d *Driver) awaitSelection(ctx context.Context, requestor xproto.Window) bool {
	for {
		select {
		case answer := <-d.delivered:
			if answer.Requestor == requestor {
				return answer.Property != xproto.AtomNone
			}
		case <-ctx.Done():
			return false
		}
	}
}

func (d *Driver) noticeDelivery(event xgb.Event) {
	if e, ok := event.(xproto.SelectionNotifyEvent); ok {
		select {
		case d.delivered <- e:
		default:
		}
	}
}
