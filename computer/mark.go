package computer

import (
	"image"
	"slices"
	"strconv"
	"sync"

	"chaperone/agent/tool"
	"chaperone/computer/internal/marks"
	"chaperone/computer/screen"
	"chaperone/internal/toolarg"
)

// onScreen is what a Set has drawn on its monitor.
type onScreen struct {
	mu      sync.Mutex
	monitor image.Rectangle
	border  []*image.RGBA
}

var gestureWords = map[tool.Gesture]string{
	tool.Click: "Click", tool.Move: "Point", tool.Drag: "Drag", tool.Scroll: "Scroll", tool.Type: "Type", tool.Press: "Keys",
}

// Marked is what came of [Set.Mark].
type Marked struct {
	// Early says that there is no monitor to draw on yet, as before a Wayland desktop has shared one.
	Early bool
	// Covered says that a window of this program hides a point that the first Target
	// would touch, and OnRight that this point is on the right half of the monitor.
	Covered, OnRight bool
}

// Mark draws a border around the user's monitor, and marks there what some of
// this Set's Targets would touch, in place of the last ones. The border stays until
// Close. Where the window system cannot keep marks out of frames, it draws nothing.
func (s *Set) Mark(targets ...tool.Target) (marked Marked) {
	stack, _ := s.driver.Windows() // With none, nothing is covered or kept clear.
	own := slices.DeleteFunc(slices.Clone(stack), func(w screen.Window) bool { return w.Owner != screen.Own })
	if len(targets) > 0 && targets[0].Frame != nil {
		marked.Covered, marked.OnRight = isCovered(targets[0], own)
	}
	marker, ok := s.driver.(screen.Marker)
	if !ok || s.surface != tool.Host {
		return marked
	}
	layout, err := s.layout()
	if marked.Early = err != nil || layout.Area.Empty(); marked.Early {
		return marked
	}
	var all []marks.Mark
	for i, t := range targets {
		m := markOf(t, layout)
		if len(targets) > 1 {
			m.Label, m.Around = strconv.Itoa(i+1), nil
		}
		if !slices.ContainsFunc(all, func(other marks.Mark) bool { return other.Box == m.Box && m.Path == nil }) {
			all = append(all, m)
		}
	}
	var panels []image.Rectangle
	for _, w := range own {
		// One that hides a Target is about to move to the other side.
		if marked.OnRight {
			w.Area = w.Area.Add(image.Pt(layout.Area.Min.X-w.Area.Min.X, 0))
		} else if marked.Covered {
			w.Area = w.Area.Add(image.Pt(layout.Area.Max.X-w.Area.Max.X, 0))
		}
		panels = append(panels, image.Rect(w.Area.Min.X, layout.Area.Min.Y, w.Area.Max.X, layout.Area.Max.Y)) // It grows with its card.
	}
	s.drawn.mu.Lock()
	defer s.drawn.mu.Unlock()
	if s.drawn.monitor != layout.Area {
		s.drawn.monitor, s.drawn.border = layout.Area, marks.Border(layout.Area, s.scale())
	}
	marker.SetMarks(append(slices.Clip(s.drawn.border), marks.Draw(all, layout.Area, panels, s.scale())))
	return marked
}

func markOf(t tool.Target, layout *tool.Frame) marks.Mark {
	onSurface := func(box image.Rectangle) image.Rectangle {
		return toolarg.Rescale(box, layout.Size, layout.Area.Size()).Add(layout.Area.Min)
	}
	m := marks.Mark{Box: onSurface(t.Box), Around: []image.Rectangle{onSurface(t.Context.Box), onSurface(t.Drop.Box)}, Label: gestureWords[t.Gesture]}
	if m.Label == "" {
		m.Label = "Here"
	}
	if t.ShowsPoint() || len(t.Path) > 1 {
		for _, at := range t.Path {
			m.Path = append(m.Path, layout.ToSurface(at))
		}
	}
	return m
}

func isCovered(t tool.Target, by screen.Stack) (covered, onRight bool) {
	points := t.Path
	if len(points) == 0 && !t.Box.Empty() {
		points = []image.Point{centre(t.Box)}
	}
	for _, p := range points {
		if p = t.Frame.ToSurface(p); slices.ContainsFunc(by, func(w screen.Window) bool { return p.In(w.Area) }) {
			return true, p.X > centre(t.Frame.Area).X
		}
	}
	return false, false
}
