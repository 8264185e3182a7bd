package bridge

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"chaperone/agent/tool"
)

// arguments are what an attached server is sent, and so what the user is shown.
type arguments map[string]json.RawMessage

func argumentsOf(call tool.Call, takesIntent bool) (arguments, error) {
	args := arguments{}
	err := json.Unmarshal(call.Args, &args)
	if !takesIntent { // callers add it by habit, and it is meant for the user
		delete(args, "intent")
	}
	return args, err
}

// String gives each argument a line. Values stay quoted, so none can pass for
// another argument, and short ones come first, so a long one hides no other.
func (args arguments) String() string {
	names := slices.SortedFunc(maps.Keys(args), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(args[a]), len(args[b])), cmp.Compare(a, b))
	})
	lines := make([]string, len(names))
	for i, name := range names {
		if lines[i] = name; notInName.MatchString(name) {
			lines[i] = strconv.Quote(name)
		}
		lines[i] += ": " + string(args[name])
	}
	return strings.Join(lines, "\n")
}
