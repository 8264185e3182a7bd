package computer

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
	return toolarg.Point(layout, *x, *y)
}
