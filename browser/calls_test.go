package browser_test

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"chaperone/agent/tool"
)

// call takes arguments as pairs of name and value.
func call(name string, pairs ...any) tool.Call {
	args := map[string]any{}
	for pair := range slices.Chunk(pairs, 2) {
		args[pair[0].(string)] = pair[1]
	}
	data, _ := json.Marshal(args)
	if !strings.HasPrefix(name, "fetch_") {
		name = "browser_" + name
	}
	return tool.Call{Name: name, Args: data}
}

// A card is a call that has been inspected, and waits.
type card struct {
	tool.Target
	rig  *rig
	call tool.Call
}

func (r *rig) inspect(name string, pairs ...any) card {
	r.Helper()
	c := call(name, pairs...)
	target, err := r.set.Inspect(r.Context(), c)
	must(r, err)
	return card{target, r, c}
}

func (c card) act() (tool.Result, error) {
	return c.rig.set.Act(c.rig.Context(), c.call, c.Target, nil)
}

func (c card) approve() tool.Result {
	c.rig.Helper()
	result, err := c.act()
	must(c.rig, err)
	return result
}

func (r *rig) try(name string, pairs ...any) (tool.Result, error) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	c := call(name, pairs...)
	target, err := r.set.Inspect(ctx, c)
	if err != nil {
		return tool.Result{}, err
	}
	return r.set.Act(ctx, c, target, nil)
}

func (r *rig) do(name string, pairs ...any) tool.Result {
	r.Helper()
	result, err := r.try(name, pairs...)
	if err != nil {
		r.Fatalf("%s %v: %v", name, pairs, err)
	}
	if active := slices.DeleteFunc(slices.Clone(result.Tabs), func(t tool.Tab) bool { return !t.Active }); len(active) != 1 {
		r.Errorf("%s gave the tabs %+v, want exactly one active", name, result.Tabs)
	}
	return result
}

// refused returns the error of a call that must fail.
func (r *rig) refused(name string, pairs ...any) string {
	r.Helper()
	result, err := r.try(name, pairs...)
	if err == nil {
		r.Fatalf("%s %v succeeded: %s", name, pairs, result.Text)
	}
	return err.Error()
}

func (r *rig) ref(name string) string {
	r.Helper()
	ref, err := r.set.Find(r.Context(), tool.Call{Find: &tool.Locator{Name: name}})
	must(r, err)
	return ref
}

// refIn returns the ref on the first line of a result that has some words.
func (r *rig) refIn(text, words string) string {
	r.Helper()
	for line := range strings.Lines(text) {
		if ref := regexp.MustCompile(`ref_\d+`).FindString(line); ref != "" && strings.Contains(line, words) {
			return ref
		}
	}
	r.Fatalf("no line with a ref has %q in:\n%s", words, text)
	return ""
}

func (r *rig) click(name string) tool.Result {
	r.Helper()
	return r.do("left_click", "ref", r.ref(name))
}

func (r *rig) value(script string) string {
	r.Helper()
	_, rest, _ := strings.Cut(r.do("javascript_exec", "text", script).Text, ">\n")
	value, _, _ := strings.Cut(rest, "\n</page-content")
	return value
}

func (r *rig) has(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func (r *rig) lacks(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			r.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %#v, want %#v", what, got, want)
	}
}
