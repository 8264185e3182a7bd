package browser

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"chaperone/agent/tool"
	"chaperone/internal/toolarg"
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
	return toolarg.Point(layout, *x, *y)
}
