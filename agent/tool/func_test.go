package tool_test

import (
	"context"
	"reflect"
	"testing"

	"chaperone/agent/tool"
)

func TestFuncDeclaresAndDecodesItsStruct(t *testing.T) {
	type order struct {
		Size  string   `json:"size" enum:"small,large" description:"How big."`
		Count uint8    `json:"count,omitempty"`
		Notes []string `json:"notes,omitzero"`
	}
	var got order
	set, err := tool.Func(tool.Spec{Name: "order"}, func(_ context.Context, o order) (tool.Result, error) {
		got = o
		return tool.Result{}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	try := func(args string) (err error) {
		call := tool.Call{Name: "order"}
		if call.Args, err = set.Specs()[0].Normalize([]byte(args)); err != nil {
			return err
		}
		target, err := set.Inspect(t.Context(), call)
		if err == nil {
			_, err = set.Act(t.Context(), call, target, nil)
		}
		return err
	}
	if err := try(`{"size": "Large", "count": "2", "notes": "hot", "intent": "thirst"}`); err != nil {
		t.Fatal(err)
	}
	for _, args := range []string{`{}`, `{"size": "huge"}`, `{"size": "small", "count": 300}`, `{"size": "small", "sugar": 1}`} {
		if try(args) == nil {
			t.Errorf("%s was taken", args)
		}
	}
	if !reflect.DeepEqual(got, order{"large", 2, []string{"hot"}}) {
		t.Errorf("the function got %+v", got)
	}
}

func TestFuncRefusesAFieldThatItCannotDeclare(t *testing.T) {
	type nested struct{ By map[string]int }
	run := func(context.Context, nested) (tool.Result, error) { return tool.Result{}, nil }
	if _, err := tool.Func(tool.Spec{Name: "count"}, run); err == nil {
		t.Error("a map was declared")
	}
	if _, err := tool.Func(tool.Spec{Name: "count", InputSchema: []byte(`{"type": "object"}`)}, run); err != nil {
		t.Error(err)
	}
}
