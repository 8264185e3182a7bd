package wayland

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/godbus/dbus/v5"

	"chaperone/computer/screen"
)

const (
	clipboardPortal = "org.freedesktop.portal.Clipboard"
	// passwordHint is the type by which password managers mark what they copy.
	passwordHint = "x-kde-passwordManagerHint"
	plainText    = "text/plain;charset=utf-8"
	// maxClip bounds what is read of a copy.
	maxClip = 16 << 20
)

// A clipboard follows the user's through the portal, on the desktops that have that.
type clipboard struct {
	portal *portal

	mu sync.Mutex
	// types are those of the last copy, and copies counts those that have been heard of.
	types  []string
	copies int
}

func followClipboard(p *portal) *clipboard {
	c := &clipboard{portal: p}
	p.listen(clipboardPortal+".SelectionOwnerChanged", func(signal *dbus.Signal) {
		var session dbus.ObjectPath
		var about options
		_ = dbus.Store(signal.Body, &session, &about) // With no types it is opaque.
		c.mu.Lock()
		defer c.mu.Unlock()
		c.types, c.copies = typesIn(about["mime_types"]), c.copies+1
	})
	return c
}

// typesIn also takes GNOME's list, which comes inside a tuple.
func typesIn(v dbus.Variant) (types []string) {
	var tuple struct{ Types []string }
	if v.Value() != nil && v.Store(&types) != nil && v.Store(&tuple) == nil {
		return tuple.Types
	}
	return types
}

func (c *clipboard) request(session dbus.ObjectPath) {
	c.portal.call(clipboardPortal+".RequestClipboard", session, options{}) // Without it no copy is heard of.
}

func (c *clipboard) last() (types []string, copies int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.types, c.copies
}

// Clip implements [screen.Driver]. The portal has no primary selection, and does not tell who has copied.
func (d *sharing) Clip(ctx context.Context, which screen.Selection) screen.Clip {
	if which == screen.Primary {
		return screen.Clip{Opaque: true}
	}
	types, copies := d.portal.clipboard.last()
	if slices.Contains(types, passwordHint) {
		return screen.Clip{Private: true, Mark: "private"}
	}
	opaque := screen.Clip{Opaque: true, Mark: fmt.Sprint(copies)}
	var fd dbus.UnixFD
	if !slices.Contains(types, plainText) || d.portal.call(clipboardPortal+".SelectionRead", d.portal.session, plainText).Store(&fd) != nil {
		return opaque
	}
	pipe := os.NewFile(uintptr(fd), "clipboard") // The desktop gives one that does not block, so closing it ends a read.
	defer pipe.Close()
	defer context.AfterFunc(ctx, func() { _ = pipe.Close() })()
	text, err := io.ReadAll(io.LimitReader(pipe, maxClip))
	if _, now := d.portal.clipboard.last(); err != nil || now != copies || len(text) == maxClip {
		return opaque
	}
	return screen.ClipOf(string(text))
}
