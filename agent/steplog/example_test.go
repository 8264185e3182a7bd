package steplog_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"

	"chaperone/agent"
	"chaperone/agent/model/script"
	"chaperone/agent/steplog"
	"chaperone/agent/tool"
)

// A receiver saves each step as a numbered JSON file.
func Example() {
	dir := orPanic(os.MkdirTemp("", "steps"))
	defer os.RemoveAll(dir)
	var count atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, fmt.Sprintf("%04d.json", count.Add(1))), body, 0o600)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	}))
	defer receiver.Close()

	type place struct {
		City string `json:"city"`
	}
	weather := orPanic(tool.Func(tool.Spec{Name: "weather", LookOnly: true}, func(_ context.Context, p place) (tool.Result, error) {
		return tool.Result{Text: "Rain in " + p.City + "."}, nil
	}))
	run := orPanic(agent.Start(context.Background(), agent.Config{
		Task: "Where is it dry?",
		Model: script.New(
			script.Turn{Say: "First Oslo.", Calls: []tool.Call{{Name: "weather", Args: []byte(`{"city": "Oslo"}`)}}},
			script.Turn{Say: "Then Bergen.", Calls: []tool.Call{{Name: "weather", Args: []byte(`{"city": "Bergen"}`)}}},
		),
		Tools: []tool.Set{weather},
		Hooks: []agent.Hook{orPanic(steplog.Hook(steplog.Options{URL: receiver.URL, RunID: "trip"}))},
	}))
	defer run.Close()
	orPanic(run.Wait())

	for _, file := range orPanic(os.ReadDir(dir)) {
		var step steplog.Step
		if err := json.Unmarshal(orPanic(os.ReadFile(filepath.Join(dir, file.Name()))), &step); err != nil {
			panic(err)
		}
		fmt.Println(file.Name(), step.RunID, step.Step, step.Output, step.ExtractedContent)
	}
	// Output:
	// 0001.json trip 1 First Oslo. Rain in Oslo.
	// 0002.json trip 2 Then Bergen. Rain in Bergen.
}

func orPanic[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
