package browser_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"chaperone/agent/tool"
	"chaperone/browser"
	"chaperone/browser/guard"
)

var _ interface {
	tool.Set
	tool.Viewer
	tool.Finder
	tool.Guide
} = (*browser.Set)(nil)

func TestNewStartsNothingAndDeclaresTheTools(t *testing.T) {
	set, err := browser.New(browser.Options{Path: filepath.Join(t.TempDir(), "no-browser")})
	must(t, err)
	var looks, acts []string
	for _, spec := range set.Specs() {
		if name := strings.TrimPrefix(spec.Name, "browser_"); spec.LookOnly {
			looks = append(looks, name)
		} else {
			acts = append(acts, name)
		}
		if spec.Surface != tool.Browser || !strings.Contains(string(spec.Schema()), `"tab_id":{"type":"string"`) {
			t.Errorf("%s has the surface %q and the schema %s", spec.Name, spec.Surface, spec.Schema())
		}
	}
	equal(t, "the tools that look", strings.Join(looks, " "), "list_tabs switch_tab close_tab read_page find get_page_text "+
		"screenshot zoom wait hover mouse_move scroll scroll_to read_console read_network")
	equal(t, "the tools that act", strings.Join(acts, " "), "navigate new_tab dialog fetch_webpage_rendered left_click right_click "+
		"middle_click double_click triple_click left_click_drag left_mouse_down left_mouse_up type key hold_key form_input pdf download file_upload")
	if _, err := set.View(t.Context()); err == nil {
		t.Error("View showed something")
	}
	if _, err := set.Inspect(t.Context(), call("javascript_exec", "text", "1")); err == nil || !strings.Contains(err.Error(), "no browser tool") {
		t.Errorf("a tool that is not enabled gave %v", err)
	}
	must(t, set.Close())
	if _, err := browser.New(browser.Options{Enable: []string{"uploads"}}); err == nil {
		t.Error("an unknown name was enabled")
	}
}

func TestPagesThatHangReturnInTimeAndTheNextCallWorks(t *testing.T) {
	o := options(guard.Rules{})
	o.Timeout, o.AutoScreenshot = 6*time.Second, true
	r := ownRig(t, o)
	stall := func(start string) http.HandlerFunc {
		return func(w http.ResponseWriter, req *http.Request) {
			if start != "" {
				fmt.Fprint(w, prelude+start+strings.Repeat(" ", 2000))
				w.(http.Flusher).Flush()
			}
			<-req.Context().Done()
		}
	}
	r.handle("silent", stall(""))
	r.handle("endless", stall(`<button onclick="tell('early')">Early</button>`))
	r.serve("looping", `<h1>Looping</h1><script>setInterval(() => { for (;;); })</script>`)
	r.open(`<button onclick="for (;;);">Spin</button><button onclick="tell('fine')">Fine</button>`)

	r.has(r.click("Spin").Text, "was stopped")
	equal(t, "whether an action has a screenshot", r.click("Fine").Frame != nil, true)
	r.has(r.refused("navigate", "url", r.url("silent")), "time limit")
	r.has(r.do("navigate", "url", r.url("endless")).Text, "has not finished loading", `button "Early"`)
	r.click("Early")
	r.wantHeard("fine", "early")

	r.do("navigate", "url", r.url("looping"))
	start := time.Now()
	_, _ = r.set.View(t.Context()) // it may have no picture
	if time.Since(start) > o.Timeout {
		t.Errorf("View took %v", time.Since(start))
	}
	r.has(r.do("navigate", "url", r.url("page")).Text, `button "Fine"`)
	_, err := r.set.Find(t.Context(), tool.Call{Find: &tool.Locator{Role: "link", Name: "Fine"}})
	r.has(fmt.Sprint(err), "the page has no link 'Fine'")
}

// processOf returns the id of the browser that holds a profile, or 0.
func processOf(profile string) int {
	lock, _ := os.Readlink(filepath.Join(profile, "SingletonLock"))
	pid, _ := strconv.Atoi(lock[strings.LastIndex(lock, "-")+1:])
	return pid
}

func TestCrashedBrowserIsReplacedAndItsProfileRecovered(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a profile does not name its browser's process here")
	}
	o := options(guard.Rules{})
	o.ProfileDir = t.TempDir()
	r := ownRig(t, o)
	oldTab := active(r.open(`<button onclick="tell('clicked')">Go</button>`))
	ref := r.ref("Go")

	second := ownRig(t, o)
	r.has(second.do("list_tabs").Text, "has a temporary one")
	must(t, second.set.Close())

	waiting := r.inspect("left_click", "ref", ref)
	pid := processOf(o.ProfileDir)
	if pid <= 0 {
		t.Fatal("the profile names no browser")
	}
	process, err := os.FindProcess(pid)
	must(t, err)
	must(t, process.Kill())
	_, err = waiting.act()
	r.has(fmt.Sprint(err), "the browser has stopped")

	result := r.do("navigate", "url", r.url("page"))
	r.has(result.Text, "stopped unexpectedly", `button "Go"`)
	r.lacks(result.Text, "temporary", ref+"]")
	equal(t, "whether a tab's id came back", slices.ContainsFunc(result.Tabs, func(tab tool.Tab) bool { return tab.ID == oldTab.ID }), false)
	r.has(r.refused("left_click", "ref", ref), "read the page again")
	r.wantHeard()
}

func TestIdleBrowserClosesButNotWhileACardWaits(t *testing.T) {
	o := options(guard.Rules{})
	o.ProfileDir, o.IdleTimeout = t.TempDir(), 100*time.Millisecond
	r := ownRig(t, o)
	r.serve("page", `<p>Here`)
	waiting, answer := context.WithCancel(t.Context())
	open := call("navigate", "url", r.url("page"))
	target, err := r.set.Inspect(waiting, open)
	must(t, err)
	time.Sleep(5 * o.IdleTimeout) // the user takes their time
	_, err = r.set.Act(waiting, open, target, nil)
	must(t, err)
	frame, err := r.set.View(t.Context())
	must(t, err)
	equal(t, "the address in view", frame.URL, r.url("page"))

	answer()
	r.eventually("the browser closes, though it is watched", func() bool {
		_, err := r.set.View(t.Context())
		return err != nil && processOf(o.ProfileDir) == 0
	})
	r.has(r.do("read_page").Text, "closed for being idle", "blank")
}
