package agent

import (
	"context"
	"fmt"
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
	cost := r.Status().Cost
	if allowance <= 0 || cost < allowance {
		return allowance, nil
	}
	return cost + r.cfg.MaxCost, r.askToGoOn(r.ctx, fmt.Sprintf("the cost limit of $%.2f was reached", allowance))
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
