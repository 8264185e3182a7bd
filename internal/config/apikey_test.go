package config

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// memoryVault is an empty keyring in an environment with no keys.
func memoryVault(t *testing.T) vault {
	t.Setenv("ANTHROPIC_API_KEY", "")
	t.Setenv("OPENAI_API_KEY", "")
	keys := map[string]string{}
	return vault{
		reach: func() error { return nil },
		get:   func(_, account string) (string, error) { return keys[account], nil },
		set: func(_, account, key string) error {
			keys[account] = key
			return nil
		},
	}
}

func TestSavedKeyNeverGoesToAnotherAddress(t *testing.T) {
	v := memoryVault(t)
	if err := v.save(Default().Model, " secret\n"); err != nil {
		t.Fatal(err)
	}
	for m, want := range map[Model]string{
		{Provider: "anthropic", Name: "another-model"}:                   "secret",
		{Provider: "anthropic", BaseURL: "https://API.anthropic.com/v1"}: "secret",
		{Provider: "anthropic", BaseURL: "https://api.anthropic.com:81"}: "",
		{Provider: "anthropic", BaseURL: "https://proxy.example"}:        "",
		{Provider: "openai"}: "",
	} {
		if key, found := v.load(m); key != want || found != (want != "") {
			t.Errorf("%+v got the key %q, %v", m, key, found)
		}
	}
}

func TestEnvironmentWinsButOnlyForItsOwnProvider(t *testing.T) {
	v := memoryVault(t)
	if err := v.save(Default().Model, "saved"); err != nil {
		t.Fatal(err)
	}
	t.Setenv("ANTHROPIC_API_KEY", "first\n")
	t.Setenv("OPENAI_API_KEY", "second")
	for provider, want := range map[string]string{"anthropic": "first", "openai": "second", "chat": ""} {
		if key, _ := v.load(Model{Provider: provider}); key != want {
			t.Errorf("%s got %q, want %q", provider, key, want)
		}
	}
}

func TestHangingKeyringIsGivenUp(t *testing.T) {
	v := memoryVault(t)
	synctest.Test(t, func(t *testing.T) {
		v.get = func(string, string) (string, error) {
			<-t.Context().Done()
			return "late", nil
		}
		start := time.Now()
		if _, found := v.load(Default().Model); found || time.Since(start) > 3*time.Second {
			t.Errorf("found: %v, after %v", found, time.Since(start))
		}
	})
}

func TestAbsentKeyringIsLeftAloneAndSavingNamesTheVariable(t *testing.T) {
	// With no get or set, any use of the keyring panics.
	v := memoryVault(t)
	v.reach, v.get, v.set = func() error { return errors.New("no bus") }, nil, nil
	if _, found := v.load(Default().Model); found {
		t.Error("a key was found")
	}
	if err := v.save(Default().Model, "secret"); err == nil || !strings.Contains(err.Error(), "set ANTHROPIC_API_KEY") {
		t.Errorf("got %v", err)
	}
}

func TestBadlyPastedKeyIsNotSaved(t *testing.T) {
	for _, key := range []string{" ", "sk-one two", "sk-ant-…"} {
		if err := memoryVault(t).save(Default().Model, key); err == nil {
			t.Errorf("%q was saved", key)
		}
	}
}
