package toolarg

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"chaperone/agent/tool"
)

// The limits that the tools of both sets have.
const (
	MaxText    = 10_000
	MaxKeyText = 500
	MaxRepeat  = 100
	MaxSeconds = 100
	MaxNotches = 100
)

// Args are the arguments that both sets have, of all their tools together.
type Args struct {
	X         *int    `json:"x"`
	Y         *int    `json:"y"`
	StartX    *int    `json:"start_x"`
	StartY    *int    `json:"start_y"`
	Ref       string  `json:"ref"`
	StartRef  string  `json:"start_ref"`
	Modifiers string  `json:"modifiers"`
	Direction string  `json:"direction"`
	Amount    int     `json:"amount"`
	Text      string  `json:"text"`
	Repeat    int     `json:"repeat"`
	Duration  float64 `json:"duration"`
	Region    [4]int  `json:"region"`
}

// HoldParam is a click's argument for a long press, and PauseParam a drag's for one before it moves.
var (
	HoldParam  = tool.Param{Name: "duration", Kind: tool.Number, Max: MaxSeconds, Description: "Seconds to hold the button."}
	PauseParam = tool.Param{Name: "duration", Kind: tool.Number, Max: MaxSeconds, Description: "Seconds to hold the button before moving."}
)

// HeldFor words how long a click holds its button, if it does.
func (a Args) HeldFor() string {
	if a.Duration == 0 {
		return ""
	}
	return " for " + Count(a.Duration, "second", "seconds")
}

// Length returns the Duration, which is in seconds.
func (a Args) Length() time.Duration { return time.Duration(a.Duration * float64(time.Second)) }

// Notches returns how far a scroll goes.
func (a Args) Notches() int { return cmp.Or(a.Amount, 3) }

// Read decodes a call to one of a set's tools. It normalises again, which changes
// nothing for the agent's calls and keeps the limits for a caller that drives a
// Set by itself.
func Read[Request any](set string, specs []tool.Spec, call tool.Call) (r Request, lookOnly bool, err error) {
	i := slices.IndexFunc(specs, func(spec tool.Spec) bool { return spec.Name == call.Name })
	if i < 0 {
		return r, false, fmt.Errorf("there is no %s tool %.60q", set, call.Name)
	}
	args, err := specs[i].Normalize(call.Args)
	if err == nil {
		err = json.Unmarshal(args, &r)
	}
	return r, specs[i].LookOnly, err
}
