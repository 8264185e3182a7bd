package page

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"
)

// when passes a message to a handler if it is of the handler's type.
func when[E any, P interface {
	*E
	proto.Event
}](message *rod.Message, handler func(P)) {
	if P(new(E)).ProtoEvent() != message.Method {
		return
	}
	event := P(new(E))
	decoded := func() bool {
		defer func() { _ = recover() }() // rod panics if a newer browser changed a field
		return message.Load(event)
	}()
	if decoded {
		handler(event)
	}
}

// handle keeps the state up to date. It waits for nothing.
func (b *Browser) handle(m *rod.Message) {
	b.update(func() {
		if m.SessionID == "" {
			when(m, b.targetCreated)
			when(m, b.targetChanged)
			when(m, b.targetDestroyed)
			when(m, b.downloadBegan)
			when(m, b.downloadProgressed)
			when(m, func(e *proto.TargetTargetCrashed) {
				if t := b.tab(e.TargetID); t != nil {
					t.dropDocs(func(*Doc) bool { return true })
					t.info.Dialog = nil
					t.unblock()
					t.block(ErrCrashed)
				}
			})
		} else if t := b.sessions[m.SessionID]; t != nil {
			t.handleFrames(m)
			t.handlePage(m)
			t.handleNetwork(m)
			t.handleConsole(m)
		}
	})
}

func (b *Browser) targetCreated(e *proto.TargetTargetCreated) {
	t := b.track(e.TargetInfo)
	if t == nil || t.info.Claimed {
		return
	}
	opener := b.tab(e.TargetInfo.OpenerID)
	if opener == nil {
		// A middle click's tab names no opener, but its page has announced it.
		if i := slices.IndexFunc(b.tabs, func(o *Tab) bool { return o.popupDue.pending() }); i >= 0 {
			opener = b.tabs[i]
		}
	}
	// What the user opens from a tab of theirs stays theirs.
	if opener == nil || !opener.info.Own && !opener.acting {
		return
	}
	opener.popupDue = deadline{}
	t.info.Opener, t.hidden = opener, opener.hidden
	if t.hidden {
		go t.Close(b.life)
		return
	}
	b.claim(t, true)
}

func (b *Browser) targetChanged(e *proto.TargetTargetInfoChanged) {
	if t := b.tab(e.TargetInfo.TargetID); t != nil {
		t.info.Title, t.info.URL = e.TargetInfo.Title, cmp.Or(e.TargetInfo.URL, t.info.URL)
	}
}

func (b *Browser) targetDestroyed(e *proto.TargetTargetDestroyed) {
	t := b.tab(e.TargetID)
	if t == nil {
		return
	}
	t.end(ErrClosed)
	t.info.Dialog = nil
	b.tabs = slices.DeleteFunc(b.tabs, func(other *Tab) bool { return other == t })
	maps.DeleteFunc(b.sessions, func(_ proto.TargetSessionID, owner *Tab) bool { return owner == t })
}

func (t *Tab) handleFrames(m *rod.Message) {
	b := t.browser
	inSession := func(d *Doc) bool { return d.session == m.SessionID }
	when(m, func(e *proto.TargetAttachedToTarget) {
		b.sessions[e.SessionID] = t
		// The frame has moved to a process of its own, where its request may end before anyone listens.
		maps.DeleteFunc(t.inFlight, func(_ proto.NetworkRequestID, r *Request) bool {
			return r.frame == proto.PageFrameID(e.TargetInfo.TargetID)
		})
		go prepare(b.on(t.life, e.SessionID)) //nolint:errcheck // the frame then reads as one that does not answer
	})
	when(m, func(e *proto.TargetDetachedFromTarget) {
		delete(b.sessions, e.SessionID)
		t.dropDocs(func(d *Doc) bool { return d.session == e.SessionID })
	})
	when(m, func(e *proto.RuntimeExecutionContextCreated) {
		frame := proto.PageFrameID(e.Context.AuxData["frameId"].Str())
		b.chrome.NoteFrame(frame)
		if e.Context.Name != worldName || t.refused[frame] {
			return
		}
		t.dropDocs(func(d *Doc) bool { return d.frame == frame })
		d := &Doc{tab: t, frame: frame, session: m.SessionID, context: e.Context.ID, unique: e.Context.UniqueID}
		d.life, d.end = context.WithCancelCause(t.life)
		t.docs[frame] = d
	})
	when(m, func(e *proto.RuntimeExecutionContextDestroyed) {
		t.dropDocs(func(d *Doc) bool { return d.unique == e.ExecutionContextUniqueID })
	})
	when(m, func(*proto.RuntimeExecutionContextsCleared) { t.dropDocs(inSession) })
	when(m, func(e *proto.RuntimeBindingCalled) {
		var signal struct {
			Serial                            int
			Arrived, Download, Program, Print bool
			Messages                          []string
			Mismatch                          Mismatch
		}
		if e.Name != bindingName || json.Unmarshal([]byte(e.Payload), &signal) != nil {
			return
		}
		switch {
		case signal.Download:
			t.downloadDue = deadlineIn(3 * time.Second)
		case signal.Program:
			t.notices.Program, t.requestDue = true, deadline{}
		case signal.Print:
			t.notePrint()
		case signal.Messages != nil:
			t.noteMessages(signal.Messages)
		case signal.Arrived:
			t.arrived, t.mismatch = signal.Serial, cmp.Or(t.mismatch, signal.Mismatch)
		default:
			t.heard = max(t.heard, signal.Serial)
		}
	})
}

func (t *Tab) dropDocs(gone func(*Doc) bool) {
	for frame, d := range t.docs {
		if gone(d) {
			d.end(ErrStale)
			delete(t.docs, frame)
		}
	}
}

// admit replaces a frame's new page with a blank one if it may not be shown.
// Until then the frame has no Doc, so nothing in it is read or worked.
func (t *Tab) admit(session proto.TargetSessionID, frame *proto.PageFrame) {
	delete(t.refused, frame.ID)
	if frame.UnreachableURL != "" || t.browser.options.Admits(frame.URL) {
		return
	}
	t.refused[frame.ID] = true
	t.dropDocs(func(d *Doc) bool { return d.frame == frame.ID })
	go proto.PageNavigate{URL: Blank, FrameID: frame.ID}.Call(t.browser.on(t.life, session)) //nolint:errcheck // the frame then stays unread
}

func (t *Tab) handlePage(m *rod.Message) {
	when(m, func(e *proto.PageJavascriptDialogOpening) {
		t.info.Dialog = &Dialog{Kind: string(e.Type), Message: e.Message, Default: e.DefaultPrompt, URL: e.URL}
		t.block(ErrDialog)
	})
	when(m, func(*proto.PageJavascriptDialogClosed) {
		t.info.Dialog = nil
		t.unblock()
	})
	when(m, func(e *proto.PageFrameRequestedNavigation) {
		switch e.Disposition {
		case proto.PageClientNavigationDispositionCurrentTab:
			t.requestDue = deadlineIn(time.Second)
		case proto.PageClientNavigationDispositionDownload:
			t.downloadDue = deadlineIn(3 * time.Second)
		default:
			t.popupDue = deadlineIn(time.Second)
		}
	})
	when(m, func(e *proto.PageNavigatedWithinDocument) {
		t.requestDue = deadline{}
		if e.FrameID == t.mainFrame() {
			t.info.URL = e.URL
		}
	})
	when(m, func(e *proto.PageFrameNavigated) {
		t.requestDue = deadline{}
		t.admit(m.SessionID, e.Frame)
		if e.Frame.ID != t.mainFrame() {
			return
		}
		t.info.URL = cmp.Or(e.Frame.UnreachableURL, e.Frame.URL+e.Frame.URLFragment)
		t.info.Status, t.info.Failure, t.info.Challenge, t.posted = 0, "", nil, false
		if r := t.pageRequest; r != nil && string(r.id) == string(e.Frame.LoaderID) {
			t.info.Status, t.info.Failure, t.posted = r.Status, r.Failure, r.Method == "POST"
			if r.challenged || r.Failure == NeedsSignIn {
				t.info.Challenge = &Challenge{URL: t.info.URL}
			}
		}
		t.leavingBy, t.info.Hung = "", false
		clear(t.inFlight)
		t.endTrace()
		if t.info.Dialog == nil {
			t.unblock()
		}
	})
	when(m, func(e *proto.PageFrameStoppedLoading) {
		if e.FrameID == t.mainFrame() {
			t.leavingBy = ""
		}
	})
	when(m, func(e *proto.PageFileChooserOpened) {
		t.notices.Chooser, t.chooser = true, &chooser{m.SessionID, e.BackendNodeID, e.Mode == proto.PageFileChooserOpenedModeSelectMultiple}
	})
	when(m, func(e *proto.InputDragIntercepted) { t.dragged = e.Data })
	when(m, func(e *proto.FetchAuthRequired) {
		select {
		case t.challenges <- e:
		default:
		}
	})
	when(m, func(e *proto.FetchRequestPaused) {
		select {
		case t.paused <- e:
		default:
		}
	})
}
