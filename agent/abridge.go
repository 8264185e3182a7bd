package agent

import (
	"encoding/json"
	"fmt"

	"chaperone/agent/tool"
)

// Of a refused call's argument that has more than maxRecorded bytes, so many characters are kept.
const maxRecorded, keptBeginning = 50_000, 500

// abridged returns a call that will not run, with the beginning and the size of each huge argument in its place.
func (r *Run) abridged(call tool.Call) tool.Call {
	if len(call.Args) <= maxRecorded {
		return call
	}
	var args map[string]json.RawMessage
	if json.Unmarshal(call.Args, &args) != nil {
		args = map[string]json.RawMessage{"arguments": call.Args}
	}
	for name, value := range args {
		if len(value) <= maxRecorded {
			continue
		}
		// A list of steps may hold a password, which is withheld only from a whole one.
		var text string
		_ = json.Unmarshal(value, &text)
		beginning := fmt.Sprintf("%.*s…", keptBeginning, r.scrub(text[:min(len(text), maxRecorded)]))
		args[name], _ = json.Marshal(fmt.Sprintf("%s (%d bytes in all)", beginning, len(value))) // a string always encodes,
	}
	call.Args, _ = json.Marshal(args) // and so does what was just decoded
	return call
}
