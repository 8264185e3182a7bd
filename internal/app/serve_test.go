package app

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"chaperone/agent"
	"chaperone/agent/tool"
)

// serving returns runs that have no tools, and the tasks that they were started for.
func serving(t *testing.T, attended bool) (*servedRuns, *[]Task) {
	var tasks []Task
	runs := &servedRuns{ctx: t.Context(), session: &Session{}, attended: attended, start: func(ctx context.Context, task Task) (*Run, error) {
		tasks = append(tasks, task)
		run, err := agent.Start(ctx, agent.Config{})
		return &Run{Run: run}, err
	}}
	t.Cleanup(func() { runs.end("the test is over") })
	return runs, &tasks
}

func TestServedRunEndsAfterTenIdleMinutesAndTheNextCallAsksAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runs, tasks := serving(t, true)
		for _, pause := range []time.Duration{0, 9 * time.Minute, 9 * time.Minute, 11 * time.Minute} {
			time.Sleep(pause)
			runs.call(t.Context(), "Editor", tool.Call{Name: "any"})
		}
		if len(*tasks) != 2 || (*tasks)[0].Again || !(*tasks)[1].Again || (*tasks)[1].Client != "Editor" {
			t.Errorf("tasks: %+v", *tasks)
		}
	})
}

func TestUnattendedServerStartsAgainAfterIdlenessButNeverAfterStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runs, tasks := serving(t, false)
		runs.call(t.Context(), "Editor", tool.Call{Name: "any"})
		time.Sleep(time.Hour)
		runs.call(t.Context(), "Editor", tool.Call{Name: "any"})
		runs.run.Stop()
		for range 2 {
			if result := runs.call(t.Context(), "Editor", tool.Call{Name: "any"}); !result.IsError || !strings.Contains(result.Text, "user stopped") {
				t.Errorf("after Stop: %+v", result)
			}
		}
		if len(*tasks) != 2 || (*tasks)[1].Again {
			t.Errorf("tasks: %+v", *tasks)
		}
	})
}
