//go:build trial

package computer_test

import (
	"errors"
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer"
	"chaperone/computer/screen"
	"chaperone/internal/testkit/xtest"
)

// A subject is an application whose controls are clicked by their pixels.
type subject struct {
	// points gives the nth place to click, which is known without asking the application.
	point func(n int) image.Point
	// clicked says which control the application took the click for.
	clicked func() string
}

var subjectArea = image.Rect(20, 40, 920, 640)

func (r *rig) place(title string) xtest.Window {
	w := r.Await(title)
	r.Maximise(w, false)
	w = r.Place(w, subjectArea)
	r.Activate(w)
	return w
}

// shown returns the first group of a pattern in what the window now shows.
func (r *rig) shown(pattern string) string {
	read, _ := r.inspect("read_window", `{"filter": "all"}`).try(r.t.Context()) // A busy application is asked again.
	found := regexp.MustCompile(pattern).FindStringSubmatch(read.Text)
	return append(found, "", "")[1]
}

func manyFiles(t *testing.T, home string) string {
	folder := filepath.Join(home, "Papers")
	must(t, os.Mkdir(folder, 0o700))
	for i := range 500 {
		must(t, os.WriteFile(filepath.Join(folder, fmt.Sprintf("file-%03d.ts", i)), nil, 0o600))
	}
	return folder
}

// within returns seeded points in a part of the subject's area.
func within(part image.Rectangle) func(int) image.Point {
	random := rand.New(rand.NewPCG(1, 1))
	return func(int) image.Point {
		return subjectArea.Min.Add(part.Min).Add(image.Pt(random.IntN(part.Dx()), random.IntN(part.Dy())))
	}
}

func inQtDialog(program ...string) func(*rig, string) subject {
	return func(r *rig, home string) subject {
		folder := manyFiles(r.t, home)
		r.Launch("env", append([]string{"-C", folder, "HOME=" + folder}, program...)...)
		r.Activate(r.Await(map[bool]string{true: "Qt Linguist", false: "Untitled"}[len(program) == 1]))
		r.do("key", text("ctrl+o"))
		r.place("Open")
		return subject{within(image.Rect(230, 90, 260, 400)), func() string { return r.shown(`textbox "File name:?" \[\w+\] value="([^"]*)"`) }}
	}
}

// inBrowser shows a page whose controls fill a grid, and tell the server when they are clicked.
func inBrowser(start func(r *rig, home, address string)) func(*rig, string) subject {
	return func(r *rig, home string) subject {
		var last atomic.Value
		page := `<!doctype html><title>Controls</title><style>body > * { position: fixed; width: 18%; height: 50px; margin: 0 }</style><body onclick="fetch('/', {method: 'POST', body: event.target.id}); return false">`
		for i := range 20 {
			page += fmt.Sprintf([]string{
				`<button id="%[1]s" style="%s">%[1]s</button>`, `<a href=x id="%[1]s" style="%s">%[1]s</a>`, `<input id="%[1]s" aria-label="%[1]s" style="%s">`,
				`<input type=checkbox id="%[1]s" title="%[1]s" style="%s">`, `<div role=tab id="%[1]s" style="%s">%[1]s</div>`,
			}[i%5], fmt.Sprint("Control ", i), fmt.Sprintf("left: %d%%; bottom: %dpx", i%5*20, 20+i/5*70))
		}
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			if body, _ := io.ReadAll(request.Body); len(body) > 0 {
				last.Store(string(body))
			}
			fmt.Fprint(w, page)
		}))
		r.t.Cleanup(server.Close)
		start(r, home, server.URL)
		area := r.place("Controls").Area
		return subject{
			func(n int) image.Point { return image.Pt(area.Min.X+n%5*180+85, area.Max.Y-48-n/5*70) },
			func() string { return fmt.Sprint(last.Load()) },
		}
	}
}

// firefoxSettings leave it no way to the network but for loopback.
const firefoxSettings = `user_pref("network.dns.disabled", true); user_pref("browser.aboutwelcome.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false); user_pref("toolkit.telemetry.enabled", false); user_pref("app.update.enabled", false);
user_pref("browser.shell.checkDefaultBrowser", false); user_pref("termsofuse.bypassNotification", true); user_pref("browser.preonboarding.enabled", false);`

var subjects = map[string]func(r *rig, home string) subject{
	"GTK 3, Thunar": func(r *rig, home string) subject {
		r.Launch("thunar", manyFiles(r.t, home))
		r.place("Papers")
		r.User().Press("ctrl+2")
		return subject{within(image.Rect(200, 150, 330, 540)), func() string { return r.shown(`text "\\"([^\\]*)`) }}
	},
	"GTK 4, Calculator": func(r *rig, _ string) subject {
		r.Launch("gnome-calculator")
		area := r.Place(r.Await("Calculator"), image.Rect(20, 40, 385, 536)).Area
		return subject{
			func(n int) image.Point { return image.Pt(area.Min.X+48+n%3*67, area.Max.Y-183+n/3%3*48) },
			func() string { return r.shown(`textbox \[\w+\] value="\d*(\d)"`) },
		}
	},
	"icons, Files": func(r *rig, home string) subject {
		r.Launch("nautilus", manyFiles(r.t, home))
		area := r.place("Papers").Area
		return subject{
			func(n int) image.Point { return area.Min.Add(image.Pt(290+n%4*165, 130+n/4%3*140)) },
			func() string { return r.shown(`text "“([^”]*)”`) },
		}
	},
	"Qt 5, FeatherPad": inQtDialog("featherpad", "--standalone"),
	"Qt 6, Linguist":   inQtDialog("/usr/lib/qt6/bin/linguist"),
	"LibreOffice Calc": func(r *rig, _ string) subject {
		r.Calc()
		r.place("LibreOffice Calc")
		return subject{within(image.Rect(60, 200, 780, 500)), func() string { return r.shown(`value="([A-Z]+\d+)"`) }}
	},
	"Firefox": inBrowser(func(r *rig, home, address string) {
		must(r.t, os.WriteFile(filepath.Join(home, "user.js"), []byte(firefoxSettings), 0o600))
		r.Launch("firefox-esr", "--profile", home, address)
	}),
	"Chromium": inBrowser(func(r *rig, home, address string) {
		r.Launch("chromium", "--no-sandbox", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--password-store=basic",
			"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir="+filepath.Join(home, "profile"), address)
	}),
}

func TestTrialOfNames(t *testing.T) {
	const clicks = 20
	for name, open := range subjects {
		t.Run(name, func(t *testing.T) {
			d := xtest.Start(t, 1280, 800)
			home, _ := d.OneSession()
			t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(home, "bus"))
			r := openHost(t, d, computer.Options{SwitchOnNames: true})
			r.do("list_windows", `{}`)
			s, named := open(r, home), 0
			for n := range clicks {
				place := at(s.point(n))
				click := r.inspect("left_click", place)
				_, err := click.try(t.Context())
				if errors.Is(err, tool.ErrChanged) { // The window was still being laid out.
					click = r.inspect("left_click", place)
					_, err = click.try(t.Context())
				}
				if err != nil || click.Name == "" {
					t.Logf("click %d at %v has the name %q: %v", n+1, click.Path, click.Name, err)
					continue
				}
				var was string
				if named++; !screen.PollEvery(t.Context(), 100*time.Millisecond, 3*time.Second, func() bool {
					was = s.clicked()
					return was == strings.TrimSpace(click.Name)
				}) {
					t.Errorf("click %d was named %s %q, and went to %q", n+1, click.Role, click.Name, was)
				}
			}
			if t.Logf("%d of %d named", named, clicks); named < clicks*95/100 {
				t.Fail()
			}
		})
	}
}
