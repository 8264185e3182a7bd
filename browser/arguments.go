package browser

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
	name     string
	lookOnly bool

	TabID     string   `json:"tab_id"`
	URL       string   `json:"url"`
	Ref       string   `json:"ref"`
	X         *int     `json:"x"`
	Y         *int     `json:"y"`
	StartX    *int     `json:"start_x"`
	StartY    *int     `json:"start_y"`
	Modifiers string   `json:"modifiers"`
	Direction string   `json:"direction"`
	Amount    int      `json:"amount"`
	Text      string   `json:"text"`
	Value     string   `json:"value"`
	Repeat    int      `json:"repeat"`
	Duration  float64  `json:"duration"`
	Region    [4]int   `json:"region"`
	Filter    string   `json:"filter"`
	Depth     int      `json:"depth"`
	Query     string   `json:"query"`
	Offset    int      `json:"offset"`
	Save      bool     `json:"save"`
	Accept    bool     `json:"accept"`
	Paths     []string `json:"paths"`
}

// read normalises again, which changes nothing for the agent's calls and keeps
// the limits for a caller that drives a Set by itself.
func (s *Set) read(call tool.Call) (r request, err error) {
	i := slices.IndexFunc(s.specs, func(spec tool.Spec) bool { return spec.Name == call.Name })
	if i < 0 {
		return r, fmt.Errorf("there is no browser tool %.60q", call.Name)
	}
	args, err := s.specs[i].Normalize(call.Args)
	if err != nil {
		return r, err
	}
	r.name, r.lookOnly = strings.TrimPrefix(call.Name, prefix), s.specs[i].LookOnly
	err = json.Unmarshal(args, &r)
	return r, err
}

func (r request) duration() time.Duration { return time.Duration(r.Duration * float64(time.Second)) }

// viewportPoint turns a pair of arguments into a point of the viewport.
func viewportPoint(layout *tool.Frame, x, y *int) (image.Point, error) {
	if x == nil || y == nil {
		return image.Point{}, errors.New("give a ref, or both x and y")
	}
	p := image.Pt(*x, *y)
	if !layout.Contains(p) {
		return image.Point{}, fmt.Errorf("%s is outside the screenshot; x must be from 0 to %d and y from 0 to %d",
			spell(p), layout.Size.X-1, layout.Size.Y-1)
	}
	return layout.ToSurface(p), nil
}

// region returns the part of the viewport that a zoom shows.
func (r request) region(layout *tool.Frame) (image.Rectangle, error) {
	box := image.Rectangle{Min: image.Pt(r.Region[0], r.Region[1]), Max: image.Pt(r.Region[2], r.Region[3])}
	if box.Empty() || !box.In(image.Rectangle{Max: layout.Size}) {
		return image.Rectangle{}, fmt.Errorf("the region %v is not part of the screenshot; give [x0, y0, x1, y1] "+
			"with 0 ≤ x0 < x1 ≤ %d and 0 ≤ y0 < y1 ≤ %d", r.Region, layout.Size.X, layout.Size.Y)
	}
	return rescale(box, layout.Size, layout.Area.Size()), nil
}

// rescale maps corners, which lie between pixels, whereas a Frame maps their centres.
func rescale(box image.Rectangle, from, to image.Point) image.Rectangle {
	corner := func(p image.Point) image.Point { return image.Pt(p.X*to.X/from.X, p.Y*to.Y/from.Y) }
	return image.Rectangle{Min: corner(box.Min), Max: corner(box.Max)}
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
