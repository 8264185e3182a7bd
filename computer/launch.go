package computer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/internal/apps"
	"chaperone/computer/screen"
)

// launchTime is how long an application may take to show a window.
const launchTime = 30 * time.Second

// A launchEvidence is the menu entry that launch would start.
type launchEvidence struct {
	set *Set
	app apps.App
}

// Check implements tool.Evidence. What is started is the entry as it was read.
func (*launchEvidence) Check(context.Context) error { return nil }

func (s *Set) inspectLaunch(ctx context.Context, r request, layout *tool.Frame) (tool.Target, error) {
	offered := slices.DeleteFunc(s.menu(), func(a apps.App) bool { return s.private.hides(a.Name, a.Class, a.ID) })
	if len(offered) == 0 {
		return tool.Target{}, errors.New("no installed application is known here; open one as the user would")
	}
	matches := apps.Named(offered, r.App)
	if len(matches) != 1 {
		return tool.Target{}, noOneApp(r.App, matches, offered)
	}
	app := matches[0]
	t := tool.Target{
		Action: "Start " + s.quoteBare(app.Name), Effect: tool.Launch, Role: "application", Name: app.Name, App: app.Name,
		Shell: app.Shell, Evidence: &launchEvidence{s, app},
	}
	var err error
	t.Frame, err = s.frame(ctx, layout.Area)
	return t, err
}

func noOneApp(wanted string, matches, offered []apps.App) error {
	const most = 60
	problem := "several applications match %.60q; give one of these names: %s"
	if len(matches) == 0 {
		problem, matches = "no application %.60q can be started; these can: %s", offered
	}
	var names []string
	for _, app := range matches[:min(len(matches), most)] {
		names = append(names, app.Name)
	}
	return fmt.Errorf(problem, wanted, strings.Join(names, ", "))
}

func (s *Set) launch(ctx context.Context, e *launchEvidence, layout *tool.Frame) (tool.Result, error) {
	before, err := s.listWindows(layout)
	if err != nil {
		return tool.Result{}, err
	}
	cmd := e.app.Command()
	if err := s.start(cmd); err != nil {
		return tool.Result{}, fmt.Errorf("it did not start: %w", err)
	}
	failed := make(chan error, 1)
	go func() {
		if err := cmd.Wait(); err != nil {
			failed <- err
		}
	}()
	// A splash screen takes no focus, and one that runs already may only come to the front.
	shown := screen.PollEvery(ctx, stillTime, launchTime, func() bool {
		now, err := s.listWindows(layout)
		isNew := !slices.ContainsFunc(before.stack, func(w screen.Window) bool { return w.ID == now.focus.ID })
		return err != nil || len(failed) > 0 || isListed(now.focus, layout) && (isNew || now.focus.ID != before.focus.ID && s.appOf(now.stack, now.focus) == e.app.Name)
	})
	if len(failed) > 0 {
		return tool.Result{}, fmt.Errorf("it ended at once: %w", <-failed)
	}
	var out report
	if out.say("Started " + s.quoteBare(e.app.Name) + "."); !shown {
		out.say("No window of it has come to the front yet.")
	}
	s.tellChanges(ctx, &out, before, layout)
	return s.finish(ctx, out, layout), nil
}
