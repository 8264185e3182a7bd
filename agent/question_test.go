package agent_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"chaperone/agent"
	"chaperone/agent/tool"
)

func TestToolAsksInMidActWithItsLimitSuspendedAndKnowsWhoApproved(t *testing.T) {
	for _, by := range []string{agent.ByUser, "grant"} {
		synctest.Test(t, func(t *testing.T) {
			send, err := tool.Func(tool.Spec{Name: "send"}, func(ctx context.Context, _ struct{}) (tool.Result, error) {
				ctx, cancel := tool.WithTimeout(ctx, time.Minute)
				defer cancel()
				inner, cancel := context.WithCancel(ctx)
				defer cancel()
				time.Sleep(20 * time.Second)
				reply, err := tool.Ask(inner, tool.Question{Text: "Which account?"})
				answered := time.Now()
				<-inner.Done()
				return tool.Result{Text: fmt.Sprint(!tool.HoldsWrites(ctx), reply, time.Since(answered), inner.Err())}, err
			})
			if err != nil {
				t.Fatal(err)
			}
			d := &desk{}
			run := d.startWith(t, send, agent.Config{Hooks: []agent.Hook{{BeforeWrite: func(context.Context, agent.Step) (agent.Verdict, error) {
				return agent.Verdict{Decision: agent.Pause}, nil
			}}}})
			turn := run.Submit(t.Context(), tool.Call{Name: "send"})
			synctest.Wait()
			card, _ := run.Pending()
			run.Answer(agent.Answer{ID: card.ID, Choice: agent.Yes, By: by})
			time.Sleep(time.Hour)
			question, _ := run.Pending()
			want(t, "the question", []string{question.Text}, []string{"Which account?"})
			run.Answer(agent.Answer{ID: question.ID, Choice: agent.Yes, Text: "Savings"})
			results, _ := turn.Wait()
			wantIn(t, results[0].Text, fmt.Sprint(by == agent.ByUser)+" {true true Savings []} 40s context deadline exceeded")
			wantIn(t, d.recorded(agent.EntryAnswer)[0].Text, "Savings")
		})
	}
}
