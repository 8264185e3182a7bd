package ui

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"chaperone/agent/tool"
	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/internal/config"
	"chaperone/internal/doctor"
	"chaperone/ui/internal/kit"
)

// A draft is what the user has entered on the start screen. It outlives a
// start that fails or is cancelled.
type draft struct {
	task, model string
	place       tool.Surface
}

// A warning is an error that stops nothing.
type warning struct{ error }

// A startView is the start screen.
type startView struct {
	*shell
	root             fyne.CanvasObject
	problem, account *fyne.Container
	findings         *fyne.Container
	places, hint     *fyne.Container
	model            *widget.Select
	task             *kit.Field
	// noHost says why the user's screen cannot be used, if it cannot.
	noHost  error
	needKey bool
	// connect starts the user's Chrome, in connect mode.
	connect string
	// These tell of the separate desktop, and change if it proves to have no sandbox.
	virtualAbout, sharingAbout *kit.Text
}

// showStart shows the start screen, with what went wrong, if anything did.
func (s *shell) showStart(problem error) {
	v := &startView{shell: s, problem: kit.Layers(), findings: kit.Column(6), account: kit.Layers(), places: kit.TallRow(10), hint: kit.Layers()}
	v.task = kit.NewField("For example: find a train from Leeds to York on Friday morning")
	v.task.MultiLine, v.task.Wrapping = true, fyne.TextWrapWord
	v.task.SetText(s.draft.task)
	v.task.OnChanged = func(text string) {
		s.draft.task = text
		v.report(nil)
	}
	v.task.OnSubmitted = func(string) { v.start() }
	v.model = widget.NewSelect(nil, func(name string) { s.draft.model = name })

	v.virtualAbout, v.sharingAbout = kit.Wrapped("", kit.Caption), kit.Wrapped("", kit.Caption)

	logo := &canvas.Image{Resource: icon, FillMode: canvas.ImageFillContain}
	page := kit.NewScroll(kit.Centered(760, kit.Pad(24, 20, kit.Column(14,
		kit.Grow(1),
		kit.Row(14, kit.Sized(52, 52, logo), kit.Grow(1, kit.Column(0,
			kit.Label("Chaperone", kit.Font{Size: 24, Bold: true}),
			kit.Wrapped("An AI agent does the clicking and typing. You stay in charge.", kit.Quiet))),
			kit.NewButton("History", kit.Plain, s.showHistory),
			kit.NewButton("Settings", kit.Plain, func() { s.showSettings(modelPage) })),
		v.problem, v.findings,
		v.account,
		kit.Card(kit.Edge, kit.Column(10,
			kit.Label("What should the agent do?", kit.Strong), v.task,
			v.places, v.hint,
			kit.Row(10, kit.Label("Model", kit.Quiet), kit.Sized(230, 0, v.model), kit.Grow(1),
				kit.NewButton("Watch the demo", kit.Plain, v.demo), kit.Sized(110, 0, kit.NewButton("Start", kit.Primary, v.start))))),
		kit.Grow(1.4)))))
	v.root, s.start = page, v
	v.describeSandbox()
	v.choose(cmp.Or(s.draft.place, tool.Browser))
	v.report(problem)
	s.show(page, func() *kit.Scroll { return page })
	s.main.Canvas().Focus(v.task)
	go v.check()
	if !s.examined {
		s.examined = true
		s.background(v.examine)
		s.background(v.checkSpace)
	}
}

// check reads the settings and looks for the key, which can take seconds.
func (v *startView) check() {
	_, noHost := app.Monitors()
	settings, err := v.app.Settings()
	v.do(func() {
		v.noHost = noHost
		if err != nil {
			v.report(err)
			v.offerFile()
			return
		}
		if settings.Browser.Mode == "connect" {
			v.connect = app.ConnectCommand(settings.Browser)
			v.choose(v.draft.place)
		}
		names := settings.Model.Preset().Models
		if !slices.Contains(names, settings.Model.Name) {
			names = append([]string{settings.Model.Name}, names...)
		}
		v.model.SetOptions(names)
		v.model.SetSelected(cmp.Or(v.draft.model, settings.Model.Name))
	})
	if _, ok := v.app.Key(settings.Model); !ok && err == nil && settings.Model.NeedsKey() {
		v.do(func() { v.askForKey(settings.Model) })
	}
}

// examine runs the doctor's checks on a first start, and shows what would stop a task.
func (v *startView) examine() {
	if !doctor.FirstStart() {
		return
	}
	doctor.Run(v.ctx, v.app, false, func(f doctor.Finding) {
		if f.Health == doctor.Broken && f.Name != doctor.SettingsCheck && f.Name != doctor.ModelCheck { // check tells of those
			v.do(func() {
				v.findings.Add(kit.Row(8, kit.Grow(1, notice(card.Sentence(f.Text), kit.Amber, kit.AmberFill)),
					kit.NewButton("Check-up", kit.Link, func() { v.showSettings(checkPage) })))
				kit.Relayout(v.root)
			})
		}
	})
}

func (v *startView) offerFile() {
	if path, err := v.app.SettingsPath(); err == nil {
		kit.Fill(v.account, kit.Row(8, kit.Grow(1, kit.Wrapped(path, kit.Caption)),
			kit.NewButton("Open the file", kit.Plain, func() { openFile(path) }),
			kit.NewButton("Read it again", kit.Plain, func() { v.showStart(nil) })))
		kit.Relayout(v.root)
	}
}

func (v *startView) report(problem error) {
	kit.Fill(v.problem)
	if lacking, ok := errors.AsType[*app.PermissionError](problem); ok {
		kit.Fill(v.problem, kit.Row(8, kit.Grow(1, notice(card.Sentence(lacking.Error()), kit.Amber, kit.AmberFill)),
			kit.NewButton("Open System Settings", kit.Plain, func() { v.askFor(lacking) })))
	} else if errors.As(problem, new(warning)) {
		kit.Fill(v.problem, notice(problem.Error(), kit.Amber, kit.AmberFill))
	} else if problem != nil {
		kit.Fill(v.problem, notice(card.Sentence(problem.Error()), kit.Red, kit.RedFill))
	}
	kit.Relayout(v.root)
}

func (v *startView) askFor(permission *app.PermissionError) {
	go permission.Ask()
	openPage(permission.Pane)
}

func (v *startView) choose(place tool.Surface) {
	v.draft.place = place
	browser := v.tile(tool.Browser, "In a browser", kit.Wrapped("It has a browser of its own, apart from yours. You approve its clicks and typing.", kit.Caption))
	kit.Fill(v.hint)
	if v.connect != "" {
		browser = v.tile(tool.Browser, "In my Chrome", kit.Wrapped("It uses a Chrome that you start. You agree first, then approve its actions.", kit.Caption))
	}
	if v.connect != "" && place == tool.Browser {
		kit.Fill(v.hint, kit.Column(4,
			kit.Box(inset, kit.Row(8, kit.Grow(1, kit.Wrapped(v.connect, kit.Code)), v.copyButton("Copy", v.connect))),
			kit.Wrapped("Start Chrome with this command first. "+app.PortWarning, kit.Caption)))
	}
	if place == tool.Virtual {
		kit.Fill(v.hint, v.sharedFolders())
		v.checkSandbox()
	}
	tiles := map[tool.Surface]*kit.Button{
		tool.Browser: browser,
		tool.Host:    v.tile(tool.Host, "On my screen", kit.Wrapped("It uses your own applications. You agree first, then approve each action.", kit.Caption)),
		tool.Virtual: v.tile(tool.Virtual, "On a separate desktop", v.virtualAbout),
	}
	_, hadFocus := v.main.Canvas().Focused().(*kit.Button)
	kit.Fill(v.places, kit.Grow(1, browser), kit.Grow(1, tiles[tool.Host]))
	if app.HasVirtual {
		v.places.Add(kit.Grow(1, tiles[tool.Virtual]))
	}
	kit.Relayout(v.root)
	if hadFocus {
		v.main.Canvas().Focus(tiles[place])
	}
}

func (v *startView) tile(place tool.Surface, name string, about *kit.Text) *kit.Button {
	style, sign := inset, theme.RadioButtonIcon()
	if place == v.draft.place {
		style.Fill, style.Stroke, sign = kit.BlueFill, kit.Blue, theme.RadioButtonCheckedIcon()
	}
	content := kit.Box(style, kit.Column(2, kit.Row(6, widget.NewIcon(sign), kit.Label(name, kit.Strong)), about))
	return kit.Tappable(name, content, func() {
		if place == tool.Host && errors.As(v.noHost, new(*app.PermissionError)) {
			_, v.noHost = app.Monitors() // it may have been given since
			v.report(nil)
		}
		if place == tool.Host && v.noHost != nil {
			v.report(v.noHost)
			return
		}
		v.choose(place)
	})
}

func (v *startView) options() app.Options {
	options := app.Options{Browser: v.draft.place == tool.Browser, Confirm: app.InWindow, Model: v.draft.model}
	if !options.Browser {
		options.Desktop = v.draft.place
	}
	return options
}

func (v *startView) start() {
	switch task := strings.TrimSpace(v.draft.task); {
	case task == "":
		v.report(errors.New("write what the agent should do first"))
		v.main.Canvas().Focus(v.task)
	case v.needKey:
		v.report(errors.New("a task of your own needs an API key; paste one below, or watch the demo, which needs none"))
	default:
		v.startTalk(v.options(), task)
	}
}

func (v *startView) demo() {
	options := v.options()
	options.Demo = true
	v.startTalk(options, options.DemoTask())
}

func (v *startView) askForKey(model config.Model) {
	v.needKey = true
	kit.Fill(v.account, keyCard(v.shell, model, v.demo, func(outcome fyne.CanvasObject) {
		v.needKey = false
		kit.Fill(v.account, outcome)
		v.report(nil)
		v.main.Canvas().Focus(v.task)
	}))
	kit.Relayout(v.root)
}
