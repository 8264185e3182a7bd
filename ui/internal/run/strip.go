package run

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"chaperone/agent"
	"chaperone/internal/card"
	"chaperone/ui/internal/kit"
	"chaperone/ui/internal/picture"
)

const stripSteps = 5

// A strip shows the last steps in small. Choosing one shows it in large, until
// the next question needs that place.
type strip struct {
	ctl     *controller
	row     *fyne.Container
	changed func()

	chosen  *step
	picture *picture.Picture
	slots   [stripSteps]slot
}

// A slot stays with its step, and then serves a later one. Fyne keeps what is no
// longer shown for over a minute, so a fast run must make few new objects.
type slot struct {
	shown     cellState
	thumbnail *picture.View
	cell      *kit.Button
	holder    *fyne.Container
}

type cellState struct {
	step   *step
	fate   agent.Fate
	chosen bool
}

func newStrip(ctl *controller, changed func()) *strip {
	s := &strip{ctl: ctl, row: kit.TallRow(10), changed: changed}
	for i := range s.slots {
		s.slots[i] = slot{thumbnail: picture.NewView(nil, nil), holder: kit.Grow(1)}
	}
	return s
}

func (s *strip) update() {
	steps := s.ctl.transcript.steps
	if len(steps) == 0 {
		return
	}
	if s.ctl.question != nil || s.ctl.status.TakenOver {
		s.chosen = nil // What is approved, or clicked on, must be what is shown.
	}
	if at := slices.IndexFunc(s.slots[:], func(l slot) bool { return l.shown.step == steps[0] }); at > 0 {
		copy(s.slots[:], slices.Concat(s.slots[at:], s.slots[:at]))
	}
	holders := make([]fyne.CanvasObject, stripSteps)
	for i := range s.slots {
		if holders[i] = s.slots[i].holder; i < len(steps) {
			s.show(&s.slots[i], steps[i])
		} else {
			s.slots[i].shown = cellState{}
			kit.Fill(s.slots[i].holder)
		}
	}
	kit.Fill(s.row, holders...)
}

func (s *strip) show(l *slot, step *step) {
	if state := (cellState{step, step.fate, step == s.chosen}); state != l.shown {
		l.thumbnail.Set(step.thumbnail, nil)
		l.shown, l.cell = state, s.cell(step, l.thumbnail)
		kit.Fill(l.holder, l.cell)
	}
	l.cell.SetEnabled(s.ctl.question == nil)
}

func (s *strip) cell(step *step, thumbnail *picture.View) *kit.Button {
	label, edge, sign := cmp.Or(step.target.Name, step.target.Action), kit.Edge, kit.Layers()
	switch step.fate {
	case "":
		edge = kit.AmberEdge
	case agent.Allowed:
		kit.Fill(sign, widget.NewIcon(theme.NewSuccessThemedResource(theme.ConfirmIcon())))
	default:
		label = card.Capital(string(step.fate)) + ": " + label
		kit.Fill(sign, widget.NewIcon(theme.NewErrorThemedResource(theme.CancelIcon())))
	}
	if step == s.chosen {
		edge = kit.Blue
	}
	content := kit.Column(3,
		kit.Sized(0, 68, kit.Box(kit.Style{Fill: kit.Well, Stroke: edge, Radius: 7, PadX: 3, PadY: 3}, thumbnail)),
		kit.Sized(0, 20, kit.Row(2, sign, kit.Grow(1, kit.Clipped(label, kit.Small, 1)))))
	return kit.Tappable(label, content, func() { s.choose(thumbnail) })
}

// choose finds the step by its thumbnail, so that a cell that Fyne still keeps holds no step's pictures.
func (s *strip) choose(thumbnail *picture.View) {
	step := s.slots[slices.IndexFunc(s.slots[:], func(l slot) bool { return l.thumbnail == thumbnail })].shown.step
	if step == nil || s.chosen == step {
		s.chosen = nil
		s.changed()
		return
	}
	s.chosen, s.picture = step, step.thumbnail
	s.changed()
	frame := step.target.Frame
	go func() {
		p := picture.New(frame)
		s.ctl.do(func() {
			if s.chosen == step {
				s.picture = p
				s.changed()
			}
		})
	}()
}
