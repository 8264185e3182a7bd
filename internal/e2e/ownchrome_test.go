package e2e

import (
	"image"
	"image/color"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"chaperone/agent"
	"chaperone/internal/testkit/browsertest"
	"chaperone/internal/testkit/xtest"
)

func TestEverydayChromeIsUsedWithItsCookiesAndItsOwnTabIsLeftAlone(t *testing.T) {
	var loads atomic.Int32
	posted := make(chan string, 9)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch w.Header().Set("Content-Type", "text/html"); {
		case r.Method == http.MethodPost:
			posted <- r.URL.Path + " " + r.Header.Get("Cookie")
		case r.URL.Path == "/own":
			loads.Add(1)
			_, _ = io.WriteString(w, `<title>Own tab</title><script>document.cookie = "user=ada"</script>`)
		default:
			_, _ = io.WriteString(w, `<button onclick="fetch('/kept', {method: 'POST', body: 'a=1'})">One</button><button onclick="fetch('/sent', {method: 'POST', body: 'a=2'})">Two</button>`)
		}
	}))
	defer server.Close()
	s, settings, host := newSeat(t), xtest.ShortTempDir(t), server.Listener.Addr().String()
	s.program = newProgram(t, []string{"XDG_CONFIG_HOME=" + settings})
	s.write("config.yaml", browserSettings(t, `, "mode": "mine"`, host))
	p := s.again()
	p.do("", 0, "run", "--confirm", "off", "--host-consent", "--script", s.browserScript(navigate(host)))
	wantIn(t, p.await(agent.EntryResult, 1).Result.Text, "chrome://inspect/#remote-debugging")
	p.do("", 0, "runs", "delete", "last")

	profile := filepath.Join(settings, "chromium")
	must(t, os.Mkdir(profile, 0o700))
	must(t, os.WriteFile(filepath.Join(profile, "Local State"), []byte(`{"devtools": {"remote_debugging": {"user-enabled": true}}}`), 0o600))
	s.desk.Launch("chromium", append(browsertest.ConfinedArgs(t), "--no-first-run", "--user-data-dir="+profile, server.URL+"/own")...)
	s.desk.Await("Own tab")

	s.start("run", "--confirm", "terminal", "--script", s.browserScript(
		plainPlan(host), navigate(host), clickButton("One"), clickButton("Two")))
	s.answer("y\ny\nn\ny\n") // the consent, the plan, and the two writes
	area, dimmed := s.desk.Await("Own tab").Area, near(color.RGBA{R: 0x66, G: 0x66, B: 0x66}, 20)
	var clicked time.Time // Chrome ignores a click that comes soon after another, or after the question.
	xtest.Eventually(t, "Chrome's own question is answered", func() bool {
		if dimmed(s.desk.Screenshot().At(area.Min.X+50, area.Min.Y+450)) && time.Since(clicked) > 2*time.Second {
			clicked = time.Now()
			s.user.Click(image.Pt((area.Min.X+area.Max.X)/2+160, area.Min.Y+305)) // Allow
		}
		return len(s.entries(agent.EntryResult)) > 1
	})
	s.wantExit(0)
	wantPosted(t, posted, "/sent user=ada")
	if s.desk.Await("Own tab"); loads.Load() != 1 {
		t.Errorf("the user's tab was loaded %d times", loads.Load())
	}
}

func plainPlan(host string) string {
	return `"tool": "propose_plan", "args": {"goal": "Try it", "steps": ["Click"], "sites": ["` + host + `"]}`
}

// The stand-in for Ubuntu's snap is Chromium with a /tmp of its own, and of the user's files only the snap's.
func TestSnapChromiumKeepsItsProfileAndDownloads(t *testing.T) {
	t.Parallel()
	home := xtest.ShortTempDir(t)
	chromium, err := exec.LookPath("chromium")
	must(t, err)
	own, program := filepath.Join(home, "snap", "chromium"), filepath.Join(home, "chromium")
	must(t, os.MkdirAll(own, 0o700))
	p := newProgram(t, []string{"HOME=" + home})
	snap := p.write("snap", "#!/bin/sh\nHOME="+own+" TMPDIR=/tmp exec bwrap --dev-bind / / --tmpfs "+os.TempDir()+" --tmpfs /tmp --bind "+own+" "+own+" "+chromium+` "$@"`)
	must(t, os.Chmod(snap, 0o700))
	must(t, os.Symlink(snap, program))
	host, _ := site(t, `<a download="seen.txt">Take</a><script>
		document.querySelector("a").href = window.URL.createObjectURL(new Blob([localStorage.seen += "!"]))</script>`)
	p.write("config.yaml", browserSettings(t, `, "path": "`+program+`"`, host))
	for run := 1; run <= 2; run++ {
		p.do("", 0, "run", "--confirm", "off", "--script", p.browserScript(navigate(host), `"tool": "browser_left_click", "find": {"name": "Take"}`))
		result := p.lastRun().Steps[1].Result
		if len(result.Files) != 1 {
			t.Fatal(result.Text)
		}
		if text, _ := os.ReadFile(result.Files[0]); strings.Count(string(text), "!") != run {
			t.Errorf("run %d saved %q", run, text)
		}
	}
}
