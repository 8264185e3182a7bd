package page

import (
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

// notePrint hears that a page is to be printed. The browser's dialog for that
// stops the page, so one that the agent's step has opened is closed. It needs mu.
func (t *Tab) notePrint() {
	if t.printing || t.browser.takenOver || !t.acting && !t.info.Own {
		return
	}
	t.notices.Print = true
	if t.acting && !t.browser.options.Headless {
		go t.closePrintDialog()
	}
}

// closePrintDialog has the dialog cancel itself. It takes no input, and cannot be closed as a tab.
func (t *Tab) closePrintDialog() {
	b, session := t.browser, proto.TargetSessionID("")
	for limit := deadlineIn(b.options.SilenceLimit); limit.pending() && !t.Closed(); t.Pause(t.life, 100*time.Millisecond) {
		found, err := proto.TargetGetTargets{}.Call(b.on(t.life, ""))
		if err != nil {
			return
		}
		dialogs := slices.DeleteFunc(found.TargetInfos, func(info *proto.TargetTargetInfo) bool { return !isPrintDialog(info.URL) })
		switch {
		case len(dialogs) > 1, len(dialogs) == 0 && session != "": // one of several may be the user's
			return
		case len(dialogs) == 1 && session == "":
			if attached, err := (proto.TargetAttachToTarget{TargetID: dialogs[0].TargetID, Flatten: true}).Call(b.on(t.life, "")); err == nil {
				session = attached.SessionID
			}
		case len(dialogs) == 1:
			t.callToUndo(session, func(l caller) error {
				return errorOf(proto.RuntimeEvaluate{Expression: "chrome.send('closePrintPreviewDialog'); chrome.send('dialogClose')"}.Call(l))
			})
		}
	}
}

func isPrintDialog(address string) bool {
	return address == "chrome://print/" || address == "edge://print/"
}
