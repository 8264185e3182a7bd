package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chaperone/computer/selftest"
	"chaperone/internal/testkit/xtest"
)

func TestSelfTestPassesOnX11AfterConsentAndLiftsABlock(t *testing.T) {
	s := newSeat(t)
	s.desk.OneSession()
	s.program = newProgram(t, s.desk.Env())
	bystander := s.probe()
	s.write("self-test.json", `{"format": 1, "items": [{"system": "X11", "failed": ["Aim", "Stop key"]}]}`)
	onHost := []string{"run", "--on", "host", "--confirm", "off", "--host-consent", "--script", s.script("screenshot")}
	wantIn(t, s.do("", 1, onHost...), "blocked, because the self-test failed here (aim, stop key)", "chaperone doctor --self-test")
	if files := s.files("*"); len(files) > 0 {
		t.Fatalf("the blocked run wrote %v", files)
	}

	s.start("doctor", "--self-test")
	s.awaitConsent()
	if windows := s.desk.Windows(); len(windows) != 2 {
		t.Fatalf("before the consent there are the windows %+v", windows)
	}
	s.pressPrimary()
	s.wantExit(0)
	report := s.stdout.String()
	wantIn(t, report, "on X11", "display 1280×800", "Own windows: Chaperone's window is left out")
	if passed := strings.Count(report, "\npassed "); passed != 8 {
		t.Errorf("%d checks passed:\n%s", passed, report)
	}
	computer, _ := os.Hostname()
	for _, personal := range []string{"/", computer, bystander.Title} {
		if strings.Contains(report, personal) {
			t.Errorf("the report has %q:\n%s", personal, report)
		}
	}
	for _, e := range bystander.Events() {
		if e.Kind != xtest.Motion {
			t.Errorf("another window received %+v", e)
		}
	}
	wantIn(t, s.do("", 0, onHost...), "All done.")
}

func TestClosingTheTestWindowStopsTheSelfTest(t *testing.T) {
	s := newSeat(t)
	s.start("doctor", "--self-test", "--host-consent")
	window := s.desk.Await(selftest.WindowTitle)
	xtest.Eventually(t, "the first click", func() bool { return s.desk.Pointer().In(window.Area) && s.desk.Pointer().X < 500 })
	s.desk.Conn.TellManager(window.ID, "_NET_CLOSE_WINDOW")
	s.wantExit(3)
	if _, err := os.Stat(filepath.Join(s.home, "self-test.json")); err == nil || s.stdout.String() != "" {
		t.Errorf("an outcome was kept, or reported: %s", s.stdout.String())
	}
}
