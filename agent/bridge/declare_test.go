package bridge

import (
	"strings"
	"testing"
)

func TestSchemaLosesWhatWouldHaveEveryRequestRefused(t *testing.T) {
	for given, want := range map[string]string{
		`null`:                                  `{"properties":{},"type":"object"}`,
		`{"enum":[{}]}`:                         `{"description":"\nThe arguments must also fit {\"enum\":[{}]}","properties":{},`,
		`{"properties":{"a":{"type":"array"}}}`: `"a":{"items":{},"type":"array"}`,
		`{"$defs":{"a":{"anyOf":[{"type":["array","null"]}]}}}`:             `[{"items":{},"type":["array","null"]}]`,
		`{"properties":{"a":{"type":"array","items":[{"type":"string"}]}}}`: `"items":{"anyOf":[{"type":"string"}]}`,
		`{"properties":{"a":{"default":{"type":"array"}}}}`:                 `"default":{"type":"array"}`,
		`{"properties":{"$top":{},"a":{}},"required":["$top","a"],"additionalProperties":false}`: `{"description":"\nThe arguments must also fit ` +
			`{\"properties\":{\"$top\":{}},\"required\":[\"$top\",\"a\"]}","properties":{"a":{}},"required":["a"],"type":"object"}`,
	} {
		if got, _, err := portableSchema([]byte(given)); err != nil || !strings.Contains(string(got), want) {
			t.Errorf("%s became %s, %v", given, got, err)
		}
	}
	for _, given := range []string{`[]`, `{"type":"array"}`, `{"type":["object"]}`, `{"properties":3}`} {
		if got, _, err := portableSchema([]byte(given)); err == nil {
			t.Errorf("%s became %s", given, got)
		}
	}
}
