package browser_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"chaperone/agent/tool"
	"chaperone/browser/guard"
)

func active(result tool.Result) tool.Tab {
	return result.Tabs[slices.IndexFunc(result.Tabs, func(tab tool.Tab) bool { return tab.Active })]
}

func TestNavigateOpensGoesBackForwardAndReloads(t *testing.T) {
	r := newRig(t)
	r.serve("second", `<title>Second</title><form method=post action=sent><button name=a value=1>Order</button></form>`)
	first := r.inspect("navigate", "url", "EXAMPLE.test/a b")
	equal(t, "the Target", [3]string{first.Action, string(first.Effect), first.Destination}, [3]string{"Open example.test", "open", "https://example.test/a%20b"})
	equal(t, "the frame before any page", first.Frame, nil)

	r.open(`<title>First</title><button onclick="tell('alive')">Ping</button>`)
	second := r.inspect("navigate", "url", r.url("second"))
	equal(t, "Private", second.Private, true)
	equal(t, "the frame's address", second.Frame.URL, r.url("page"))
	equal(t, "the title", active(second.approve()).Title, "Second")
	equal(t, "Effect", r.inspect("navigate", "url", "back").Effect, tool.Revisit)
	r.has(r.do("navigate", "url", "back").Text, `Page "First"`, `button "Ping"`)
	r.click("Ping")
	r.has(r.do("navigate", "url", "forward").Text, `Page "Second"`)
	r.has(r.refused("navigate", "url", "forward"), "no further")
	r.has(r.do("navigate", "url", "reload").Text, `button "Order"`)
	r.click("Order")
	equal(t, "the Effect of reloading a form's answer", r.inspect("navigate", "url", "reload").Effect, tool.Resend)
	r.wantHeard("alive", "sent a=1")
	r.has(r.do("navigate", "url", r.url("nowhere")).Text, "status 404")
}

func TestOnlyAddressesOnTheListOpen(t *testing.T) {
	r := ownRig(t, options(guard.Rules{Allowed: []string{"localhost"}}))
	r.serve("page", `<a href="`+r.url("sent")+`">Away</a>`)
	r.handle("hop", func(w http.ResponseWriter, req *http.Request) { http.Redirect(w, req, r.url("sent"), http.StatusFound) })
	port := web.other[len("localhost"):]
	for _, address := range []string{
		"http://localhost.other.test" + port, "http://localhost@" + web.site + r.folder + "sent",
		"file:///", "javascript:tell(1)", "chrome://version",
	} {
		for _, name := range []string{"navigate", "new_tab", "fetch_webpage_rendered", "download"} {
			c := r.inspect(name, "url", address)
			equal(t, "Effect", c.Effect, tool.Open)
			if result, err := c.act(); err == nil || len(result.Refused) != 1 {
				t.Errorf("%s %s gave %+v, %v", name, address, result, err)
			}
		}
	}
	for _, name := range []string{"navigate", "fetch_webpage_rendered", "download"} {
		r.has(r.refused(name, "url", r.otherURL("hop")), "the guard refused", "127.0.0.1")
	}
	r.has(r.do("navigate", "url", "http://LOCALHOST."+port+r.folder+"page").Text, `link "Away"`)
	followed := r.click("Away")
	r.has(followed.Text, "The page did not load: the guard refused it", "The guard refused 1 request")
	r.has(fmt.Sprint(followed.Refused), r.url("sent"))
	r.wantHeard()
}

func TestRefusedRequestOfAPageIsReported(t *testing.T) {
	r := newRig(t)
	r.open(`<button onclick="fetch('forbidden').catch(() => {})">Track</button>`)
	result := r.click("Track")
	r.has(result.Text, "The guard refused 1 request", r.url("forbidden"))
	equal(t, "the count of refusals", len(result.Refused), 1)
}

func TestTabsAreOpenedSwitchedAndClosed(t *testing.T) {
	r := newRig(t)
	r.serve("two", `<title>Two</title><p>Second page`)
	one := active(r.open(`<title>One</title><button onclick="tell('one')">First</button>`))
	ref := r.ref("First")
	two := active(r.do("new_tab", "url", r.url("two")))
	equal(t, "the new tab", two, tool.Tab{ID: two.ID, Title: "Two", URL: r.url("two"), Active: true, New: true})
	listed := r.do("list_tabs")
	r.has(listed.Text, "Listed 2 tabs.", `Page "One"`)
	equal(t, "New, the second time", active(listed).New, false)

	r.has(r.do("read_page", "tab_id", one.ID).Text, "First")
	equal(t, "the tab after a click in another", active(r.do("left_click", "ref", ref)).ID, two.ID)
	r.wantHeard("one")
	r.has(r.refused("left_click", "ref", ref, "tab_id", two.ID), "is in tab "+one.ID)
	equal(t, "the tab switched to", active(r.do("switch_tab", "tab_id", one.ID)).ID, one.ID)
	equal(t, "the tab after closing", active(r.do("close_tab", "tab_id", one.ID)).ID, two.ID)
	r.has(r.refused("switch_tab", "tab_id", one.ID), "there is no tab")
	equal(t, "the tab after the last", active(r.do("close_tab", "tab_id", two.ID)).URL, "about:blank")
}

func TestSignInPopupIsUsableAndItsOpenerIsCurrentAfterwards(t *testing.T) {
	r := newRig(t)
	r.serve("login", `<title>Login</title><input id=u aria-label=User><button onclick="opener.postMessage(u.value, '*'); window.close()">Allow</button>`)
	opener := active(r.open(`<button onclick="window.open('OTHER/login', 'w', 'width=400,height=400')">Sign in</button>
		<script>onmessage = (e) => document.body.append('Hello ' + e.data)</script>`))
	opened := r.click("Sign in")
	r.has(opened.Text, "opened, and is now the current tab", `textbox "User"`)
	equal(t, "the popup's address", active(opened).URL, r.otherURL("login"))
	r.do("type", "ref", r.ref("User"), "text", "Ada")
	closed := r.click("Allow")
	if len(closed.Tabs) > 1 { // the browser may take its time to close a window
		r.eventually("the popup closes", func() bool { closed = r.do("read_page"); return len(closed.Tabs) == 1 })
	}
	equal(t, "the current tab", active(closed).ID, opener.ID)
	r.has(closed.Text, "has closed", "Hello Ada")
}

func TestLinksThatOpenTabsAreFollowed(t *testing.T) {
	r := newRig(t)
	r.serve("next", `<h1>Next page</h1>`)
	home := active(r.open(`<a href=next target=_blank>Blank</a> <a href=next>Plain</a>`))
	r.has(r.click("Blank").Text, "Next page")
	r.do("switch_tab", "tab_id", home.ID)
	result := r.do("middle_click", "ref", r.ref("Plain"))
	r.has(result.Text, "Next page")
	equal(t, "Foreign", r.inspect("close_tab", "tab_id", active(result).ID).Foreign, false)
}

func TestDialogIsReportedAtOnceAndAnswered(t *testing.T) {
	r := newRig(t)
	r.open(`<button onclick="alert('Hi'); tell('seen')">Alert</button><button onclick="tell(confirm('Delete it?'))">Confirm</button>
		<button onclick="tell(prompt('Name?', 'Bob')); this.after('Answered')">Prompt</button>`)
	r.has(r.refused("dialog", "accept", true), "no alert, confirm or prompt")
	r.has(r.click("Alert").Text, "Clicked button 'Alert'", "browser_dialog", "kind alert", "Hi")
	r.has(r.refused("read_page"), "a dialog is open", "browser_dialog")
	if frame, err := r.set.View(t.Context()); err != nil || frame == nil {
		t.Errorf("View under a dialog: %v", err)
	}
	r.do("dialog", "accept", true)

	r.click("Confirm")
	c := r.inspect("dialog", "accept", true)
	equal(t, "the Target", [3]string{c.Action, c.Name, c.Site}, [3]string{"Accept the dialog 'Delete it?'", "Delete it?", web.site})
	r.do("dialog", "accept", false)

	r.click("Prompt")
	_, err := c.act()
	r.has(fmt.Sprint(err), tool.ErrChanged.Error())
	r.has(r.do("dialog", "accept", true, "text", "Ada").Text, "Answered")
	r.wantHeard("seen", "false", "Ada")
}

func TestDialogsWhileLoadingAndLeavingAreAnswered(t *testing.T) {
	r := newRig(t)
	r.has(r.open(`<script>alert('Welcome')</script><button onclick="onbeforeunload = () => true">Edit</button>`).Text, "Welcome")
	r.has(r.do("dialog", "accept", true).Text, `button "Edit"`)
	r.click("Edit")
	r.has(r.do("navigate", "url", r.url("sent")).Text, "Leave this page?")
	r.has(r.do("dialog", "accept", false).Text, `button "Edit"`)
	r.wantHeard()
	r.do("navigate", "url", r.url("sent"))
	r.has(r.do("dialog", "accept", true).Text, "Received")
}

func TestFetchReadsARenderedPageAndLeavesNoTab(t *testing.T) {
	r := newRig(t)
	r.serve("app", `<body><script>fetch('sent').then(() => document.body.append('Drawn by script'))</script>`)
	before := active(r.open(`<p>Stays`))
	result := r.do("fetch_webpage_rendered", "url", r.otherURL("app"))
	equal(t, "the audit line", result.AuditLine(), "Fetched "+r.otherURL("app")+".")
	r.has(result.Text, "Drawn by script")
	equal(t, "Untrusted", result.Untrusted, true)
	equal(t, "the tabs", fmt.Sprint(r.do("list_tabs").Tabs), fmt.Sprint([]tool.Tab{before}))
}
