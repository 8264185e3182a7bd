package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestEveryHostedModelHasAPriceAndLocalOnesAreFree(t *testing.T) {
	sonnet := prices["claude-sonnet-5-5"]
	for given, want := range map[string]Price{
		"":                                 sonnet,
		"name: claude-sonnet-5-5-20261101": sonnet,
		"name: claude-sonnet-5-5@20261101, base_url: 'http://localhost:4000'": sonnet,
		"provider: openrouter, name: anthropic/claude-sonnet-5.5":             sonnet,
		"name: claude-sonnet-5-6":                                                        highPrice,
		"name: claude-sonnet-5-5-pro":                                                    highPrice,
		"provider: openai, name: gpt-6.2-sol":                                            highPrice,
		"provider: openai, name: x, base_url: 'http://localhost:4000'":                   highPrice,
		"provider: gemini, name: x":                                                      highPrice,
		"provider: chat, name: x, base_url: 'https://models.example/v1'":                 highPrice,
		"provider: vllm, name: x, key_env: GATEWAY_KEY":                                  highPrice,
		"provider: ollama, name: x":                                                      {},
		"name: x, base_url: 'http://localhost:11434'":                                    {},
		"provider: llama.cpp, name: x":                                                   {},
		"provider: openrouter, name: openai/gpt-5, base_url: 'http://localhost:4000/v1'": highPrice,
		"provider: chat, name: gpt-oss, base_url: 'http://localhost:4000/v1'":            {},
		"provider: chat, name: x, base_url: 'http://192.168.1.9:8000/v1'":                {},
		"provider: chat, name: x, base_url: 'http://gpu-box.local:8000/v1'":              {},
	} {
		s, err := readSettings("model: {" + given + "}")
		if got, known := s.ModelPrice(); err != nil || got != want || known != (want != highPrice) {
			t.Errorf("%s costs %+v, %t, %v", given, got, known, err)
		}
	}
	for name, p := range prices {
		if long := int64(2 * longPrompt); p.Of(long, long, long, long) > highPrice.Of(long, long, long, long) {
			t.Errorf("%s costs more than a model of unknown price", name)
		}
	}
}

func TestHaikuCostsFiveTimesAsMuchForALongPrompt(t *testing.T) {
	haiku := prices["claude-haiku-5-5"]
	if got := fmt.Sprintf("%.5f %.5f", haiku.Of(50_000, 0, 50_000, 1000), haiku.Of(50_000, 0, 60_000, 1000)); got != "0.00600 0.03050" {
		t.Errorf("the replies cost %s", got)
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
