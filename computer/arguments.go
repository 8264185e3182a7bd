package computer

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"
	"unicode"

	"chaperone/agent/tool"
)

// A request is a call's name, without the prefix, and the arguments of all tools.
type request struct {
	name string

	X         *int    `json:"x"`
	Y         *int    `json:"y"`
	StartX    *int    `json:"start_x"`
	StartY    *int    `json:"start_y"`
	Modifiers string  `json:"modifiers"`
	Direction string  `json:"direction"`
	Amount    int     `json:"amount"`
	Text      string  `json:"text"`
	Repeat    int     `json:"repeat"`
	Duration  float64 `json:"duration"`
	Region    [4]int  `json:"region"`
}

// read normalises again, which changes nothing for the agent's calls and keeps
// the limits for a caller that drives a Set by itself.
func (s *Set) read(call tool.Call) (r request, lookOnly bool, err error) {
	specs := s.Specs()
	i := slices.IndexFunc(specs, func(spec tool.Spec) bool { return spec.Name == call.Name })
	if i < 0 {
		return r, false, fmt.Errorf("there is no desktop tool %.60q", call.Name)
	}
	args, err := specs[i].Normalize(call.Args)
	if err != nil {
		return r, false, err
	}
	r.name = strings.TrimPrefix(call.Name, prefix)
	err = json.Unmarshal(args, &r)
	return r, specs[i].LookOnly, err
}

func (r request) duration() time.Duration { return time.Duration(r.Duration * float64(time.Second)) }

// surfacePoint turns a pair of arguments into a point of the surface.
func surfacePoint(layout *tool.Frame, x, y *int) (image.Point, error) {
	if x == nil || y == nil {
		return image.Point{}, errors.New("give both x and y, or neither to stay where you last put the pointer")
	}
	p := image.Pt(*x, *y)
	if !layout.Contains(p) {
		return image.Point{}, fmt.Errorf("%s is outside the screenshot; x must be from 0 to %d and y from 0 to %d",
			spell(p), layout.Size.X-1, layout.Size.Y-1)
	}
	return layout.ToSurface(p), nil
}

// region returns the part of the surface that a zoom shows.
func (r request) region(layout *tool.Frame) (image.Rectangle, error) {
	box := image.Rectangle{Min: image.Pt(r.Region[0], r.Region[1]), Max: image.Pt(r.Region[2], r.Region[3])}
	if box.Empty() || !box.In(image.Rectangle{Max: layout.Size}) {
		return image.Rectangle{}, fmt.Errorf("the region %v is not part of the screenshot; give [x0, y0, x1, y1] "+
			"with 0 ≤ x0 < x1 ≤ %d and 0 ≤ y0 < y1 ≤ %d", r.Region, layout.Size.X, layout.Size.Y)
	}
	// Corners lie between pixels, whereas ToSurface maps their centres.
	corner := func(p image.Point) image.Point {
		return layout.Area.Min.Add(image.Pt(p.X*layout.Area.Dx()/layout.Size.X, p.Y*layout.Area.Dy()/layout.Size.Y))
	}
	return image.Rectangle{Min: corner(box.Min), Max: corner(box.Max)}, nil
}

func (r request) modifiers() (tool.Chord, error) {
	if strings.TrimSpace(r.Modifiers) == "" {
		return nil, nil
	}
	chord, err := tool.ParseChord(r.Modifiers)
	if err != nil || !tool.IsModifier(chord[len(chord)-1]) {
		return nil, fmt.Errorf("cannot hold %.60q with the mouse; modifiers are ctrl, alt, shift and super, joined by +", r.Modifiers)
	}
	return chord, nil
}

// typeable returns text with one newline for each line ending. Its error quotes
// nothing, since the text may hold a secret.
func typeable(text string) (string, error) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		return "", errors.New("the text holds a control character other than newline and tab; " +
			"press keys such as Escape or BackSpace with " + prefix + "key")
	}
	return text, nil
}

func spell(p image.Point) string { return fmt.Sprintf("%d, %d", p.X, p.Y) }

// count words a number of things, as in "1 notch" and "3 notches".
func count[N int | float64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
