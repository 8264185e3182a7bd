package bridge

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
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
	top := object{"type": "object"}
	if string(given) != "null" {
		err = json.Unmarshal(given, &top)
	}
	if top["properties"] == nil {
		top["properties"] = object{}
	}
	properties, ok := top["properties"].(object)
	if err != nil || !ok || top["type"] != "object" {
		return nil, false, errors.New("its schema is not that of an object")
	}
	for _, key := range []string{"allOf", "anyOf", "oneOf", "not", "enum"} {
		if rule, ok := top[key]; ok {
			putInWords(top, object{key: rule})
			delete(top, key)
		}
	}
	retellOddNames(top, properties)
	giveItems(top)
	schema, err = json.Marshal(top)
	return schema, properties["intent"] != nil, err
}

type object = map[string]any

func putInWords(top, rule object) {
	words, _ := top["description"].(string)
	text, _ := json.Marshal(rule) // it was decoded from JSON
	top["description"] = fmt.Sprintf("%s\nThe arguments must also fit %s", words, text)
}

var plainProperty = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)

// retellOddNames moves to the description the arguments whose names Anthropic
// refuses, such as $top. Renaming them would show the user one name and send another.
func retellOddNames(top, properties object) {
	odd := maps.Clone(properties)
	maps.DeleteFunc(odd, func(name string, _ any) bool { return plainProperty.MatchString(name) })
	if len(odd) == 0 {
		return
	}
	maps.DeleteFunc(properties, func(name string, _ any) bool { return !plainProperty.MatchString(name) })
	rule := object{"properties": odd}
	if required, ok := top["required"]; ok {
		rule["required"] = required
	}
	putInWords(top, rule)
	if required, ok := top["required"].([]any); ok {
		top["required"] = slices.DeleteFunc(required, func(name any) bool { return !plainProperty.MatchString(fmt.Sprint(name)) })
	}
	delete(top, "additionalProperties")
}

// giveItems gives each array one schema for its items, as OpenAI demands.
func giveItems(value any) {
	schema, _ := value.(object)
	if tuple, ok := schema["items"].([]any); ok {
		if schema["items"] = nil; len(tuple) > 0 {
			schema["items"] = object{"anyOf": tuple}
		}
	}
	types, _ := schema["type"].([]any)
	if schema["items"] == nil && (schema["type"] == "array" || slices.Contains(types, "array")) {
		schema["items"] = object{}
	}
	for key, inner := range schema {
		switch key {
		case "items", "additionalProperties":
			giveItems(inner)
		case "allOf", "anyOf", "oneOf", "prefixItems":
			list, _ := inner.([]any)
			for _, each := range list {
				giveItems(each)
			}
		case "properties", "patternProperties", "$defs", "definitions":
			named, _ := inner.(object)
			for _, each := range named {
				giveItems(each)
			}
		}
	}
}
