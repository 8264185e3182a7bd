package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	"chaperone/internal/plain"
)

// MaxLogged is how many console lines, and how many requests, a tab keeps.
const MaxLogged = 200

// longestLogged bounds a line or address. It lies far above what is shown, so
// that a password that is learnt only later is never shown cut in two.
const longestLogged = 4000

// previewLength is what the browser cuts the strings in a logged object to.
const previewLength = 100

func (t *Tab) loggable(text string) string {
	if len(text) > longestLogged {
		text = t.browser.options.Secrets.Scrub(text)
	}
	return plain.Clip(text, longestLogged)
}

// A Request is one that a page made. Headers and bodies are never kept.
type Request struct {
	Method, URL, Kind string
	Status            int
	Failure           string

	id      proto.NetworkRequestID
	frame   proto.PageFrameID
	started time.Time
	// unprompted marks one from a script that no traced step set going.
	unprompted bool
	// challenged marks one whose answer asks for a user name and a password.
	challenged bool
}

type logs struct {
	console  []string
	messages []string
	requests []*Request
}

func keepLast[T any](list []T, item T) []T {
	return append(list[max(0, len(list)-MaxLogged+1):], item)
}

// TakeConsole returns the console's lines since it was last called.
func (t *Tab) TakeConsole() (lines []string) {
	t.browser.update(func() { lines, t.console = t.console, nil })
	return lines
}

// TakeRequests returns the requests since it was last called.
func (t *Tab) TakeRequests() (requests []Request) {
	t.browser.update(func() {
		for _, r := range t.requests {
			requests = append(requests, *r)
		}
		t.requests = nil
	})
	return requests
}

func (t *Tab) handleConsole(m *rod.Message) {
	when(m, func(e *proto.RuntimeConsoleAPICalled) {
		words := make([]string, len(e.Args))
		for i, arg := range e.Args {
			words[i] = describe(arg)
		}
		t.log(e.Timestamp, fmt.Sprintf("[%s] %s", e.Type, strings.Join(words, " ")))
	})
	when(m, func(e *proto.RuntimeExceptionThrown) {
		t.log(e.Timestamp, "[exception] "+describeException(e.ExceptionDetails))
	})
}

func (t *Tab) log(millis proto.RuntimeTimestamp, line string) {
	if !t.browser.unwatched(time.UnixMicro(int64(millis * 1000))) {
		t.console = keepLast(t.console, t.loggable(line))
	}
}

// TakeMessages returns the toasts, alerts and the like that have appeared since it was last called.
func (t *Tab) TakeMessages() (messages []string) {
	t.browser.update(func() { messages, t.messages = t.messages, nil })
	return messages
}

// noteMessages keeps the last few that a page has shown. It needs mu.
func (t *Tab) noteMessages(messages []string) {
	const most = 8
	for _, message := range messages {
		if kept := t.messages; !t.browser.takenOver && !slices.Contains(kept, message) {
			t.messages = append(kept[max(0, len(kept)-most+1):], message)
		}
	}
}

func describe(value *proto.RuntimeRemoteObject) string {
	switch {
	case value.Type == proto.RuntimeRemoteObjectTypeString:
		return value.Value.Str()
	case value.Preview != nil && value.Subtype != proto.RuntimeRemoteObjectSubtypeError:
		var members []string
		for _, p := range value.Preview.Properties {
			text := p.Value
			if len(text) >= previewLength && strings.Contains(text, "…") {
				text = "…" // the cut may run through a secret
			}
			members = append(members, p.Name+": "+text)
		}
		return value.Description + " {" + strings.Join(members, ", ") + "}"
	case value.Type == proto.RuntimeRemoteObjectTypeUndefined:
		return "undefined"
	}
	return cmp.Or(value.Description, value.Value.JSON("", ""))
}

func describeException(details *proto.RuntimeExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	return describe(details.Exception)
}

func (t *Tab) handleNetwork(m *rod.Message) {
	when(m, func(e *proto.NetworkRequestWillBeSent) {
		if before := t.inFlight[e.RequestID]; before != nil && e.RedirectResponse != nil {
			before.Status = e.RedirectResponse.Status
		}
		r := &Request{
			Method: e.Request.Method, URL: t.loggable(e.Request.URL), Kind: strings.ToLower(string(e.Type)),
			id: e.RequestID, frame: e.FrameID, started: time.Now(),
		}
		if from := e.Initiator; from != nil && from.Stack != nil {
			r.unprompted = t.traced && from.Stack.Parent == nil && from.Stack.ParentID == nil
		}
		if t.inFlight[r.id] = r; !t.browser.unwatched(e.WallTime.Time()) {
			t.requests = keepLast(t.requests, r)
		}
		if e.Type == proto.NetworkResourceTypeDocument {
			t.requestDue = deadline{}
			if e.FrameID == t.mainFrame() {
				t.leavingBy, t.pageRequest = r.id, r
			}
		}
	})
	when(m, func(e *proto.NetworkResponseReceived) {
		if r := t.inFlight[e.RequestID]; r != nil {
			r.Status, r.challenged = e.Response.Status, challenges(e.Response)
			if e.Response.MIMEType == "text/event-stream" {
				delete(t.inFlight, r.id) // it is not meant to end
			}
		}
	})
	when(m, func(e *proto.NetworkLoadingFinished) { delete(t.inFlight, e.RequestID) })
	when(m, func(e *proto.NetworkLoadingFailed) {
		r := t.inFlight[e.RequestID]
		if r == nil {
			return
		}
		r.Failure = e.ErrorText
		delete(t.inFlight, r.id)
		// Any other failure is followed by an error page.
		if e.ErrorText == aborted && r.id == t.leavingBy {
			t.leavingBy = ""
		}
		if e.ErrorText == aborted && r.Kind == "document" && r.Status == 200 && t.lastDownload.Before(r.started) {
			t.downloadDue = deadlineIn(time.Second)
		}
	})
}
