package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"chaperone/assets"
	"chaperone/computer/host"
	"chaperone/computer/screen"
	"chaperone/computer/screen/native"
	"chaperone/computer/selftest"
	"chaperone/internal/app"
	"chaperone/internal/config"
)

// A SelfTestFront is the program's windows, as the self-test needs them.
type SelfTestFront interface {
	screen.Shield
	// Cover and Ask are those of a [selftest.Test].
	Cover(context.Context) (remove func(), err error)
	Ask(request string)
}

// SelfTestTerms returns what the user agrees to before [SelfTest].
func SelfTestTerms(ctx context.Context, a *app.App) ([]string, error) {
	settings, err := a.Settings()
	terms := []string{
		"It opens a test window, takes pictures of it, and clicks and types in it. No other window gets input.",
		"It opens a page of its own in a browser, with an empty profile.",
		"No picture is saved, and nothing is sent to a model or anywhere else. The report has nothing personal in it.",
		"It takes under a minute. Leave the mouse and the keyboard alone, unless it asks you for a key. To end it, close the test window or press " +
			host.KeyName(settings.Keys.Stop) + ".",
		"If it finds a promise broken, runs on your screen are blocked until it passes.",
	}
	if native.NamesAreOff(ctx) {
		terms = slices.Insert(terms, 2, "It switches on your desktop's accessibility service, and off again afterwards.")
	}
	return terms, err
}

// SelfTest tries the user's screen and the browser, and keeps the outcome. The
// caller gets the user's consent first. The error says why there is no whole report.
func SelfTest(ctx context.Context, a *app.App, front SelfTestFront) (report selftest.Report, _ error) {
	settings, err := a.Settings()
	history, err2 := app.SelfTests()
	program, err3 := os.Executable()
	home, err4 := config.FindHome()
	if err := errors.Join(err, err2, err3, err4); err != nil {
		return report, err
	}
	unlock, err := host.Lock()
	if err != nil {
		return report, err
	}
	defer unlock()
	driver, err := native.Open(screen.Options{Shield: front, PermitFile: home.Permit})
	if err != nil {
		return report, err
	}
	defer driver.Close()
	if switcher, ok := driver.(screen.Switcher); ok && native.NamesAreOff(ctx) {
		switcher.SwitchOnNames(ctx)
	}

	window := exec.Command(program, selftest.WindowCommand)
	window.Env = slices.DeleteFunc(os.Environ(), screen.IsCredential)
	report.Results, err = selftest.Test{
		Driver: driver, Window: window, Cover: front.Cover,
		OpenPage: func(ctx context.Context) (func(), error) { return showTestPage(ctx, settings.Browser) },
		StopKey:  settings.Keys.Stop, StopName: host.KeyName(settings.Keys.Stop),
		WatchStop: func(pressed func()) (func(), error) {
			return host.WatchKeys(host.Key{Chord: settings.Keys.Stop, Everywhere: true, Pressed: pressed})
		},
		Ask: front.Ask, Patience: 30 * time.Second,
	}.Run(ctx)
	system := selftest.ThisSystem()
	if err == nil || slices.ContainsFunc(report.Results, func(r selftest.Result) bool { return r.Outcome == selftest.Failed }) {
		err = errors.Join(err, history.Record(system, report.Results))
	}
	if err != nil {
		return report, err
	}
	text, err := tryBrowser(ctx, settings.Browser)
	report.Results = append(report.Results, selftest.ResultOf(selftest.Browser, text, err))
	report.Heading = fmt.Sprintf("Self-test of Chaperone %s on %s (%s)", assets.Version, system.Name, runtime.GOARCH)
	monitors, _ := driver.Monitors() // The checks have reported a failure.
	for _, monitor := range monitors {
		report.Heading += fmt.Sprintf(", display %d×%d", monitor.Dx(), monitor.Dy())
	}
	return report, context.Cause(ctx)
}
