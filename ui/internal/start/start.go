// Package start is the screen on which the user enters a task and chooses where the agent works.
package start

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/native"
	"chaperone/computer/selftest"
	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/internal/doctor"
	"chaperone/internal/history"
	"chaperone/ui/internal/kit"
)

// A Screen is the start screen, with what it is handed.
type Screen struct {
	*kit.Window
	App                                                             *app.App
	ShowTasks, ShowHistory, ShowSettings, ShowCheckUp, ShowSelfTest func()
	StartTask                                                       func(options app.Options, task string)

	draft draft
	shown *view
	// These checks start other programs, so each is made only once.
	firstChecks, sandboxCheck sync.Once
	// noSandbox says why the separate desktop has no full sandbox, once that is known.
	noSandbox error
}

// A draft is what the user has entered on the start screen. It outlives a
// start that fails or is cancelled.
type draft struct {
	task, model string
	place       tool.Surface
}

// A view is one showing of the [Screen].
type view struct {
	*Screen
	root             fyne.CanvasObject
	problem, account *fyne.Container
	findings         *fyne.Container
	places, hint     *fyne.Container
	model            *widget.Select
	task             *kit.Field
	watchDemo        *kit.Button
	// noHost says why the user's screen cannot be used, if it cannot.
	noHost  error
	needKey bool
	// chrome is set if the user's own is used.
	chrome *app.ChromeGuide
	// These tell of the separate desktop, and change if it proves to have no sandbox.
	virtualAbout, sharingAbout *kit.Text
}

// ShowNewTask shows the start screen with the last task cleared.
func (s *Screen) ShowNewTask() {
	s.draft.task = ""
	s.Show(nil)
}

// ShowSaved shows the start screen with the model of the settings, and with a warning unless that is empty.
func (s *Screen) ShowSaved(warning string) {
	s.draft.model = ""
	if s.Show(nil); warning != "" {
		kit.Refill(s.shown.root, s.shown.problem, kit.Notice(warning, kit.Amber))
	}
}

// Show shows the start screen, with what went wrong, if anything did.
func (s *Screen) Show(problem error) {
	v := &view{Screen: s, problem: kit.Layers(), findings: kit.Column(6), account: kit.Layers(), places: kit.TallRow(10), hint: kit.Layers()}
	v.task = kit.NewArea("For example: find a train from Leeds to York on Friday morning", s.draft.task)
	v.task.OnChanged = func(text string) {
		s.draft.task = text
		v.report(nil)
	}
	v.task.OnSubmitted = func(string) { v.start() }
	v.watchDemo = kit.NewButton("Watch the demo", kit.Plain, v.demo)
	v.model = widget.NewSelect(nil, func(name string) { s.draft.model = name })

	v.virtualAbout, v.sharingAbout = kit.Wrapped("", kit.Caption), kit.Wrapped("", kit.Caption)

	logo := &canvas.Image{Resource: fyne.CurrentApp().Metadata().Icon, FillMode: canvas.ImageFillContain}
	page := kit.NewScroll(kit.Centered(760, kit.Pad(24, 20, kit.Column(14,
		kit.Grow(1),
		kit.Row(14, kit.Sized(52, 52, logo), kit.Grow(1, kit.Column(0,
			kit.Label("Chaperone", kit.Font{Size: 24, Bold: true}),
			kit.Wrapped("An AI agent clicks and types. You stay in charge.", kit.Quiet))),
			kit.NewButton("Tasks", kit.Plain, s.ShowTasks),
			kit.NewButton("History", kit.Plain, s.ShowHistory),
			kit.NewButton("Settings", kit.Plain, s.ShowSettings)),
		v.problem, v.findings,
		v.account,
		kit.Card(kit.Edge, kit.Column(10,
			kit.Label("What should the agent do?", kit.Strong), v.task,
			v.places, v.hint,
			kit.Row(10, kit.Label("Model", kit.Quiet), kit.Sized(230, 0, v.model), kit.Grow(1),
				v.watchDemo, kit.Sized(110, 0, kit.NewButton("Start", kit.Primary, v.start))))),
		kit.Grow(1.4)))))
	v.root, s.shown = page, v
	v.describeSandbox()
	v.choose(cmp.Or(s.draft.place, tool.Browser))
	v.report(problem)
	s.SetScreen(page, func() *kit.Scroll { return page })
	s.Focus(v.task)
	go v.check()
	s.firstChecks.Do(func() {
		s.Work.Go(v.examine)
		s.Work.Go(v.checkSpace)
	})
}

// check reads the settings and looks for the key, which can take seconds.
func (v *view) check() {
	_, noHost := native.Monitors("")
	settings, err := v.App.Settings()
	v.Do(func() {
		v.noHost = noHost
		if err != nil {
			v.report(err)
			v.offerFile()
			return
		}
		if guide, own := app.GuideToChrome(settings.Browser); own {
			v.chrome = &guide
			v.choose(v.draft.place)
		}
		names := settings.Model.Preset().Models
		if !slices.Contains(names, settings.Model.Name) {
			names = append([]string{settings.Model.Name}, names...)
		}
		v.model.SetOptions(names)
		v.model.SetSelected(cmp.Or(v.draft.model, settings.Model.Name))
	})
	if _, ok := v.App.Key(settings.Model); !ok && err == nil && settings.Model.NeedsKey() {
		v.Do(func() { v.askForKey(settings.Model) })
	}
}

// examine runs the doctor's checks on a first start, and shows what would stop a task.
func (v *view) examine() {
	if !doctor.FirstStart() {
		return
	}
	doctor.Run(v.Context, v.App, false, func(f doctor.Finding) {
		if f.Health == doctor.Broken && f.Name != doctor.SettingsCheck && f.Name != doctor.ModelCheck { // [view.check] tells of those.
			v.Do(func() {
				v.findings.Add(kit.Row(8, kit.Grow(1, kit.Notice(card.Sentence(f.Text), kit.Amber)),
					kit.NewButton("Check-up", kit.Link, v.ShowCheckUp)))
				kit.Relayout(v.root)
			})
		}
	})
}

// checkSpace applies the user's limits on past runs, and tells of a history that has grown large.
func (v *view) checkSpace() {
	notes := v.App.ApplyRetention()
	var stored history.Stored
	if runs, err := app.Runs(); err == nil {
		stored, _ = runs.Stored() // History reports it.
	}
	v.Do(func() {
		for _, note := range notes {
			v.findings.Add(kit.Notice(note, kit.Amber))
		}
		if len(stored.Clearable()) > 0 {
			v.findings.Add(kit.Row(8, kit.Grow(1, kit.Notice("Past runs take "+history.Size(stored.Bytes())+" of your disk.", kit.Amber)),
				kit.NewButton("Clear old runs…", kit.Link, v.ShowHistory)))
		}
		kit.Relayout(v.root)
	})
}

func (v *view) offerFile() {
	if path, err := v.App.SettingsPath(); err == nil {
		kit.Refill(v.root, v.account, kit.Row(8, kit.Grow(1, kit.Wrapped(path, kit.Caption)),
			kit.NewButton("Open the file", kit.Plain, func() { _ = app.OpenFile(path) }),
			kit.NewButton("Read it again", kit.Plain, func() { v.Show(nil) })))
	}
}

func (v *view) report(problem error) {
	kit.Fill(v.problem)
	if lacking, ok := errors.AsType[*screen.PermissionError](problem); ok {
		kit.Fill(v.problem, kit.Row(8, kit.Grow(1, kit.Notice(card.Sentence(lacking.Error()), kit.Amber)),
			kit.NewButton("Open System Settings", kit.Plain, func() {
				go lacking.Ask()
				_ = app.Open(lacking.Pane)
			})))
	} else if errors.As(problem, new(*selftest.BlockedError)) {
		kit.Fill(v.problem, kit.Row(8, kit.Grow(1, kit.Notice(card.Sentence(problem.Error()), kit.Red)),
			kit.NewButton("Run the self-test…", kit.Plain, v.ShowSelfTest)))
	} else if problem != nil {
		kit.Fill(v.problem, kit.Notice(card.Sentence(problem.Error()), kit.Red))
	}
	kit.Relayout(v.root)
}

func (v *view) choose(place tool.Surface) {
	v.draft.place = place
	browser := v.tile(tool.Browser, "In a browser", kit.Wrapped("It has a browser of its own, apart from yours. You approve its clicks and typing.", kit.Caption))
	kit.Fill(v.hint)
	if v.chrome != nil {
		browser = v.tile(tool.Browser, "In my Chrome", kit.Wrapped("It uses a Chrome of yours. You agree first, then approve its actions.", kit.Caption))
	}
	if v.chrome != nil && place == tool.Browser {
		kit.Fill(v.hint, kit.Column(4,
			kit.Box(kit.Inset, kit.Row(8, kit.Grow(1, kit.Wrapped(v.chrome.Copy, kit.Code)), kit.CopyButton("Copy", v.chrome.Copy))),
			kit.Wrapped(v.chrome.Steps, kit.Caption)))
	}
	if place == tool.Virtual {
		kit.Fill(v.hint, v.sharedFolders())
		v.sandboxCheck.Do(func() { v.Work.Go(v.checkSandbox) })
	}
	tiles := map[tool.Surface]*kit.Button{
		tool.Browser: browser,
		tool.Host:    v.tile(tool.Host, "On my screen", kit.Wrapped("It uses your own applications. You agree first, then approve each action.", kit.Caption)),
		tool.Virtual: v.tile(tool.Virtual, "On a separate desktop", v.virtualAbout),
	}
	_, hadFocus := v.Main.Canvas().Focused().(*kit.Button)
	kit.Fill(v.places, kit.Grow(1, browser), kit.Grow(1, tiles[tool.Host]))
	if app.HasVirtual {
		v.places.Add(kit.Grow(1, tiles[tool.Virtual]))
	}
	kit.Relayout(v.root)
	if hadFocus {
		v.Focus(tiles[place])
	}
}

func (v *view) tile(place tool.Surface, name string, about *kit.Text) *kit.Button {
	style, sign := kit.Inset, theme.RadioButtonIcon()
	if place == v.draft.place {
		style.Fill, style.Stroke, sign = kit.BlueFill, kit.Blue, theme.RadioButtonCheckedIcon()
	}
	content := kit.Box(style, kit.Column(2, kit.Row(6, widget.NewIcon(sign), kit.Label(name, kit.Strong)), about))
	return kit.Tappable(name, content, func() {
		if place == tool.Host && errors.As(v.noHost, new(*screen.PermissionError)) {
			_, v.noHost = native.Monitors("") // It may have been given since.
			v.report(nil)
		}
		if place == tool.Host && v.noHost != nil {
			v.report(v.noHost)
			return
		}
		v.choose(place)
	})
}

func (v *view) options() app.Options {
	options := app.Options{Browser: v.draft.place == tool.Browser, Confirm: app.InWindow, Model: v.draft.model}
	if !options.Browser {
		options.Desktop = v.draft.place
	}
	return options
}

func (v *view) start() {
	switch task := strings.TrimSpace(v.draft.task); {
	case task == "":
		v.report(errors.New("write what the agent should do first"))
		v.Focus(v.task)
	case v.needKey:
		v.report(errors.New("a task of your own needs an API key; paste one below, or watch the demo, which needs none"))
	default:
		v.StartTask(v.options(), task)
	}
}

func (v *view) demo() {
	options := v.options()
	options.Demo = true
	v.StartTask(options, options.DemoTask())
}
