package config

import (
	"fmt"
	"strings"
	"testing"
)

func readSettings(text string) (Settings, error) {
	settings := Default()
	root, err := parseYAML(text)
	if err == nil {
		err = settings.schema().read(root)
	}
	return settings, err
}

func TestPresetsNameStandsForItsProviderAndAddress(t *testing.T) {
	for given, want := range map[string]string{
		"Ollama":     "chat http://localhost:11434/v1 false",
		"LM Studio":  "chat http://localhost:1234/v1 false",
		"llama.cpp":  "chat http://localhost:8080/v1 false",
		"openrouter": "chat https://openrouter.ai/api/v1 true",
		"openai":     "openai  true",
		"vllm, base_url: 'http://192.0.2.1:8000/v1'": "chat http://192.0.2.1:8000/v1 false",
	} {
		s, err := readSettings("model: {name: x, provider: " + given + "}")
		if got := fmt.Sprint(s.Model.Provider, " ", s.Model.BaseURL, " ", s.Model.NeedsKey()); got != want || err != nil {
			t.Errorf("%s is %q, %v", given, got, err)
		}
	}
	if _, err := readSettings("model: {name: x, provider: chat, base_url: 'http://openrouter.ai/api/v1'}"); !strings.Contains(fmt.Sprint(err), "unencrypted") {
		t.Errorf("a key would travel in the clear: %v", err)
	}
}

func TestVariableNeverGoesToAnotherProvidersServer(t *testing.T) {
	v := memoryVault(t)
	for _, name := range []string{"ANTHROPIC", "OPENAI", "GEMINI", "OPENROUTER"} {
		t.Setenv(name+"_API_KEY", name)
	}
	for m, want := range map[Model]string{
		{Provider: "openai", BaseURL: "https://OpenRouter.ai./api/v1"}:                           "OPENROUTER",
		{Provider: "anthropic", BaseURL: "https://openrouter.ai/api"}:                            "OPENROUTER",
		{Provider: "anthropic", BaseURL: "https://api.openai.com/v1"}:                            "OPENAI",
		{Provider: "openai", BaseURL: "https://api.anthropic.com"}:                               "ANTHROPIC",
		{Provider: "chat", BaseURL: "https://generativelanguage.googleapis.com/v1beta"}:          "GEMINI",
		{Provider: "anthropic", BaseURL: "http://127.0.0.1:11434"}:                               "",
		{Provider: "chat", BaseURL: "https://openrouter.ai.example/api/v1"}:                      "",
		{Provider: "chat", BaseURL: "http://localhost:8080/v1"}:                                  "",
		{Provider: "anthropic", BaseURL: "http://localhost:8080"}:                                "ANTHROPIC",
		{Provider: "openai", BaseURL: "https://other.example/v1"}:                                "",
		{Provider: "openai", BaseURL: "http://127.0.0.1:4000"}:                                   "OPENAI",
		{Provider: "anthropic", BaseURL: "https://gateway.example"}:                              "",
		{Provider: "anthropic", BaseURL: "https://api.anthropic.com.example"}:                    "",
		{Provider: "anthropic", BaseURL: "https://10.0.0.2"}:                                     "",
		{Provider: "anthropic", BaseURL: "https://gateway.example", KeyEnv: "ANTHROPIC_API_KEY"}: "ANTHROPIC",
		{Provider: "chat", BaseURL: "https://other.example/v1", KeyEnv: "GEMINI_API_KEY"}:        "GEMINI",
		{Provider: "anthropic", KeyEnv: "UNSET_API_KEY"}:                                         "",
	} {
		if key, _ := v.load(m); key != want {
			t.Errorf("%+v got the key of %q", m, key)
		}
	}
}

func TestUnknownAddressGetsTheKeyThatWasSavedForIt(t *testing.T) {
	v, m := memoryVault(t), Model{Provider: "anthropic", BaseURL: "https://other.example/anthropic"}
	t.Setenv("ANTHROPIC_API_KEY", "anthropic's")
	if err := v.save(m, "theirs"); err != nil {
		t.Fatal(err)
	}
	if key, _ := v.load(m); key != "theirs" {
		t.Errorf("another provider got %q", key)
	}
}

func TestKeyVariableIsNamedAsInAShellAndAPastedKeyIsNotRepeated(t *testing.T) {
	for _, given := range []string{"MY_KEY", "$MY_KEY", `"${MY_KEY}"`, `"%MY_KEY%"`} {
		if s, err := readSettings("model:\n  key_env: " + given); err != nil || s.Model.KeyVariable() != "MY_KEY" {
			t.Errorf("%s names %q, %v", given, s.Model.KeyVariable(), err)
		}
	}
	for _, given := range []string{"sk-ant-hush", "“sk-hush”", "MY_KEY=hush"} {
		if _, err := readSettings("model:\n  key_env: " + given); err == nil || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s gave %v", given, err)
		}
	}
}

func TestNameSuggestsTheGridUnlessTheSettingsSay(t *testing.T) {
	for name, want := range map[string]bool{
		"google/gemini-3-flash": true, "qwen3-vl:8b": true, "Qwen/Qwen2-VL-7B": true, "UI-TARS-7B-DPO": true,
		"Qwen2.5-VL-7B": false, "UI-TARS-1.5-7B": false, "gpt-6.2-sol": false,
	} {
		if (Model{Name: name}).UsesGrid() != want || (Model{Name: name, Coordinates: "pixels"}).UsesGrid() {
			t.Errorf("%s uses the grid: %t", name, !want)
		}
	}
}
