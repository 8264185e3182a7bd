package selftest

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

func TestOnlyAFailedPromiseBlocksAndOnlyItsPassLiftsThat(t *testing.T) {
	history, mac, other := History(filepath.Join(t.TempDir(), "self-test.json")), System{Name: "macOS"}, System{Name: "X11", Tried: true}
	if offer, err := history.Consult(mac); !offer || err != nil {
		t.Fatalf("at first: offer %v, %v", offer, err)
	}
	for i, step := range []struct {
		results []Result
		blocked []Check
	}{
		{nil, nil},
		{[]Result{{Check: Names, Outcome: Failed}, {Check: Browser, Outcome: Failed}, {Check: StopKey, Outcome: NotChecked}}, nil},
		{[]Result{{Check: Aim, Outcome: Failed}, {Check: StopKey, Outcome: Failed}}, []Check{Aim, StopKey}},
		{nil, []Check{Aim, StopKey}},
		{[]Result{{Check: Aim, Outcome: Passed}, {Check: StopKey, Outcome: NotChecked}}, []Check{StopKey}},
		{[]Result{{Check: StopKey, Outcome: Passed}}, nil},
	} {
		if err := history.Record(mac, step.results); err != nil {
			t.Fatal(err)
		}
		offer, err := history.Consult(mac)
		var got []Check
		if blocked, ok := errors.AsType[*BlockedError](err); ok {
			got, err = blocked.Failed, nil
		}
		if offer || err != nil || !slices.Equal(got, step.blocked) {
			t.Errorf("step %d: offer %v, blocked by %v, %v", i, offer, got, err)
		}
		if offer, err := history.Consult(other); offer || err != nil {
			t.Errorf("step %d, on a tried system: offer %v, %v", i, offer, err)
		}
	}
	if err := os.WriteFile(string(history), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := history.Consult(mac); err == nil {
		t.Error("a damaged file lifts the block")
	}
}

func TestOnlySomeVersionsOfGNOMECountAsTriedUnderWayland(t *testing.T) {
	t.Setenv("XDG_SESSION_TYPE", "wayland")
	t.Setenv("XDG_CURRENT_DESKTOP", "KDE")
	if runtime.GOOS == "linux" && ThisSystem().Tried || !isTriedGNOME(46) || isTriedGNOME(49) || isTriedGNOME(0) {
		t.Errorf("the system is %+v", ThisSystem())
	}
}

func TestReportPassesOnlyWithEveryPromiseCheckedAndShowsNoCause(t *testing.T) {
	cause := errors.New("/home/ada")
	for _, c := range []struct {
		result Result
		passes bool
		line   string
	}{
		{ResultOf(Aim, "good", nil), true, "passed       Aim: good"},
		{ResultOf(Names, "", Unchecked("no service", cause)), true, "not checked  Names: no service"},
		{ResultOf(StopKey, "", Unchecked("nobody", cause)), false, "not checked  Stop key: nobody"},
		{ResultOf(Browser, "", cause), false, "FAILED       Browser: the system reported an error"},
	} {
		if report := (Report{"Heading", []Result{c.result}}); (report.Err() == nil) != c.passes || report.String() != "Heading\n"+c.line+"\n" {
			t.Errorf("%s gives %v", report, report.Err())
		}
	}
}
