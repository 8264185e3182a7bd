package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestDefaultModelHasAPriceAndOthersAreNotGuessed(t *testing.T) {
	if price, ok := PriceOf(Default().Model.Name); !ok || price.Output <= 0 {
		t.Errorf("the default model costs %+v, so the cost limit would not hold", price)
	}
	if price, ok := PriceOf(Default().Model.Name + "-next"); ok {
		t.Errorf("an unknown model costs %+v", price)
	}
}

func TestUsersPricesWinAndNeedInputAndOutput(t *testing.T) {
	s, err := readSettings(`prices:
  Claude-Sonnet-5-5: {input: $4, output: 8}
  qwen3:8b: {input: 0, output: 0}
  gpt-6.2-sol: {input: "0,075", output: 0.3, cache_read: 0.01875, cache_write: 0}`)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]Price{
		"claude-sonnet-5-5": {Input: 4, CacheWrite: 5, CacheRead: 4, Output: 8},
		"qwen3:8b":          {},
		"gpt-6.2-sol":       {Input: 0.075, CacheRead: 0.01875, Output: 0.3},
		"claude-opus-5-5":   prices["claude-opus-5-5"],
	} {
		if got, ok := s.PriceOf(name); !ok || got != want {
			t.Errorf("%s costs %+v, %t", name, got, ok)
		}
	}
	for given, want := range map[string]string{"{input: 1}": "both input and output", "": "both input and output", "{input: -1, output: 1}": "such as 0.075"} {
		if _, err := readSettings("prices:\n  x: " + given); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v", given, err)
		}
	}
}
