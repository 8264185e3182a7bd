package bridge

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
)

const (
	// namePrefix keeps an attached tool from passing for one of ours.
	namePrefix     = "mcp__"
	maxName        = 64
	maxDescription = 4000
	maxSchema      = 64 << 10
)

var notInName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// toolName returns a name that every provider accepts, and that is the same at each start.
func toolName(server, name string, taken func(string) bool) string {
	whole := notInName.ReplaceAllString(namePrefix+server+"__"+name, "_")
	short := notInName.ReplaceAllString(fmt.Sprintf("%s%.16s__%s", namePrefix, server, name), "_")
	for n := 0; len(whole) > maxName || taken(whole); n++ {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %d", server, name, n))
		whole = fmt.Sprintf("%.*s_%x", maxName-7, short, sum[:3])
	}
	return whole
}

// portableSchema changes a server's schema only where a provider would refuse
// it, and with it every request of the run.
func portableSchema(given json.RawMessage) (schema json.RawMessage, takesIntent bool, err error) {
	if len(given) > maxSchema {
		return nil, false, fmt.Errorf("its schema is over %d KB", maxSchema>>10)
	}
	var top, properties map[string]json.RawMessage
	if json.Unmarshal(given, &top) != nil || top["type"] != nil && string(top["type"]) != `"object"` ||
		top["properties"] != nil && json.Unmarshal(top["properties"], &properties) != nil {
		return nil, false, errors.New("its schema is not that of an object")
	}
	if top == nil {
		top = map[string]json.RawMessage{}
	}
	if top["type"] = json.RawMessage(`"object"`); properties == nil {
		top["properties"] = json.RawMessage("{}")
	}
	for _, key := range []string{"allOf", "anyOf", "oneOf", "not"} {
		if rule, ok := top[key]; ok {
			var words string
			_ = json.Unmarshal(top["description"], &words) // there may be none
			top["description"], _ = json.Marshal(fmt.Sprintf("%s\nThe arguments must also fit {%q: %s}", words, key, rule))
			delete(top, key)
		}
	}
	schema, err = json.Marshal(top)
	return schema, properties["intent"] != nil, err
}
