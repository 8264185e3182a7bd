package app

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"chaperone/internal/config"
	"chaperone/internal/testkit/modeltest"
)

func TestConnectionTestSendsAToolAndAPicture(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		pictures := make(chan int, 3)
		m := config.Model{Provider: api.Provider, Name: api.Model, BaseURL: api.Serve(t, func(r modeltest.Request) modeltest.Reply {
			if pictures <- len(r.Images()); r.Index == 2 {
				return modeltest.Reply{Text: "I have no tools."}
			}
			return modeltest.Does(r.Tools[0], "{}")
		})}
		a := &App{keys: map[config.Model]string{keyHolder(m): api.Key}}
		for _, want := range []int{1, 0} {
			m.TextOnly = want == 0
			if err := a.TryModel(t.Context(), m, ""); err != nil || <-pictures != want {
				t.Errorf("text only: %t: %v", m.TextOnly, err)
			}
		}
		if err := a.TryModel(t.Context(), m, api.Key); !strings.Contains(fmt.Sprint(err), "can call tools") {
			t.Errorf("a model without tools gave %v", err)
		}
		if names, err := a.ListModels(t.Context(), m, ""); !slices.Contains(names, api.Model) {
			t.Errorf("the models are %q, %v", names, err)
		}
		if _, err := a.ListModels(t.Context(), m, "wrong"); !strings.Contains(fmt.Sprint(err), "refused the API key") {
			t.Errorf("a wrong key gave %v", err)
		}
	})
}

func TestEnteredKeyBelongsToProviderAndAddress(t *testing.T) {
	a := &App{keys: map[config.Model]string{keyHolder(config.Model{Provider: "chat", Name: "a", BaseURL: "https://one.test/v1", Context: 9}): "key"}}
	for m, want := range map[config.Model]bool{
		{Provider: "chat", Name: "b", BaseURL: "https://one.test/v1/", TextOnly: true}: true,
		{Provider: "chat", Name: "a", BaseURL: "https://two.test/v1"}:                  false,
		{Provider: "openai", Name: "a", BaseURL: "https://one.test/v1"}:                false,
	} {
		if _, found := a.enteredKey(m); found != want {
			t.Errorf("%+v has the key: %t", m, found)
		}
	}
}
