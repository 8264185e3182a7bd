package agent

import (
	"context"
	"fmt"

	"chaperone/agent/model"
)

// checkSteps asks whether to go on when the next call would pass the step limit.
func (r *Run) checkSteps(ctx context.Context) error {
	status := r.Status()
	if status.MaxSteps <= 0 || status.Steps < status.MaxSteps {
		return nil
	}
	if err := r.askToGoOn(ctx, fmt.Sprintf("the limit of %d steps was reached", status.MaxSteps)); err != nil {
		return err
	}
	r.update(func() { r.status.MaxSteps = status.Steps + r.cfg.MaxSteps })
	return nil
}

// checkCost asks whether to go on once the cost has reached the allowance, and
// returns the allowance from then on.
func (r *Run) checkCost(allowance float64) (float64, error) {
	status := r.Status()
	if allowance <= 0 || status.Cost < allowance {
		return allowance, nil
	}
	reached := fmt.Sprintf("the cost limit of $%.2f was reached", allowance)
	if status.CostErrsHigh {
		reached += ", by an estimate that errs high"
	}
	return status.Cost + r.cfg.MaxCost, r.askToGoOn(r.ctx, reached)
}

// estimateUsage fills in the counts that a server left out, and errs high.
func estimateUsage(request model.Request, reply model.Reply) model.Usage {
	const unseenThinking = 1000 // is billed as output, though some models do not show it
	u := reply.Usage
	if u.Input+u.CacheWrite+u.CacheRead == 0 {
		u.Input = int64(preambleBytes(request.System, request.Tools)/3 + sizeOf(request.Messages).tokens)
	}
	if u.Output == 0 {
		u.Output = int64(sizeOf([]model.Message{reply.Message}).tokens + unseenThinking)
	}
	return u
}

func (r *Run) askToGoOn(ctx context.Context, reached string) error {
	answer, err := r.ask(ctx, Request{Kind: AskLimit, Text: reached})
	if err != nil {
		return err
	}
	if err := r.record(answerEntry(AskLimit, answer)); err != nil {
		return err
	}
	if answer.Choice != Yes {
		r.cancel(&StopError{Cause: Limit, By: answer.By, Reason: reached})
	}
	return r.interrupted(ctx)
}
