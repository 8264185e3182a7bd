// Package steplog posts each step of a run to a receiver, as JSON.
package steplog

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"time"

	"chaperone/agent"
	"chaperone/agent/tool"
)

// Options say where the steps go, and what goes with them.
type Options struct {
	// URL is the receiver's http or https address.
	URL string
	// RunID names the run in each Step.
	RunID            string
	Screenshot, HTML bool
	// Tools, if any, are the only ones whose steps are posted. In a name, * stands for anything.
	Tools []string
}

// Receiver returns the URL's host, which is all that is ever shown of it: the rest may hold a key.
func (o Options) Receiver() string { return tool.SiteOf(o.URL) }

func (o Options) wants(name string) bool {
	return len(o.Tools) == 0 || slices.ContainsFunc(o.Tools, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // Hook has checked it
		return matches
	})
}

// A Step is the body of a post. Its fields are those of an agent.Report.
type Step struct {
	RunID    string      `json:"run_id"`
	Step     int         `json:"step"`
	Time     time.Time   `json:"time"`
	URL      string      `json:"url,omitempty"`
	Thoughts string      `json:"thoughts,omitempty"`
	Output   string      `json:"output,omitempty"`
	Actions  []tool.Call `json:"actions"`
	Call     tool.Call   `json:"call"`
	Fate     agent.Fate  `json:"fate"`
	By       string      `json:"by"`
	// ExtractedContent is the result's text.
	ExtractedContent string `json:"extracted_content"`
	IsError          bool   `json:"is_error,omitempty"`
	// Screenshot is a JPEG.
	Screenshot []byte `json:"screenshot,omitempty"`
	HTML       string `json:"html,omitempty"`
}

// Hook returns the hook that posts one run's steps, in order. It never waits for
// the receiver, but for up to two seconds when the run ends. The first step that
// is lost, and at the end their number, are noted in the run's record.
func Hook(options Options) (agent.Hook, error) {
	if u, err := url.Parse(options.URL); err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return agent.Hook{}, errors.New("the receiver's address must start with http:// or https://")
	}
	options.Tools = slices.Clone(options.Tools)
	for _, pattern := range options.Tools {
		if _, err := path.Match(pattern, ""); err != nil {
			return agent.Hook{}, fmt.Errorf("%.80q is not a tool's name; give one such as browser_navigate or browser_*", pattern)
		}
	}
	p := &poster{Options: options, queue: newQueue(options.URL)}
	return agent.Hook{Name: "step recording", StepEnd: p.stepEnd, RunEnd: p.runEnd}, nil
}

type poster struct {
	Options
	queue *queue
	// Each kind of trouble is told once, or a dead receiver would fill the record.
	toldLoss, toldHTML bool
}

func (p *poster) stepEnd(ctx context.Context, report agent.Report) (err error) {
	if p.wants(report.Call.Name) && p.queue.admit() {
		var step Step
		step, err = p.describe(ctx, report)
		p.queue.push(step)
	}
	if _, _, cause := p.queue.losses(); cause != nil && !p.toldLoss {
		p.toldLoss = true
		err = errors.Join(err, fmt.Errorf("steps are not reaching %s (%w); the run goes on", p.Receiver(), cause))
	}
	return err
}

// describe returns a Step that can be posted, even with an error.
func (p *poster) describe(ctx context.Context, r agent.Report) (Step, error) {
	step := Step{
		RunID: p.RunID, Step: r.Number, Time: time.Now(), URL: r.Address, Thoughts: r.Thinking, Output: r.Output,
		Actions: r.Actions, Call: r.Call, Fate: r.Fate, By: r.By, ExtractedContent: r.Result.Text, IsError: r.Result.IsError,
	}
	run := agent.RunOf(ctx)
	if p.Screenshot {
		frame, err := run.Picture(ctx, p.Receiver())
		if err != nil {
			return step, err
		}
		if frame != nil {
			step.Screenshot = frame.JPEG
		}
	}
	if p.HTML {
		var err error
		if step.HTML, err = run.HTML(ctx); err != nil && !p.toldHTML {
			p.toldHTML = true
			return step, fmt.Errorf("step %d is posted without the page's HTML: %w", r.Number, err)
		}
	}
	return step, nil
}

func (p *poster) runEnd(context.Context) error {
	p.queue.flush()
	if lost, of, cause := p.queue.losses(); lost > 0 {
		return fmt.Errorf("%d of %d steps did not reach %s (%w); check the receiver", lost, of, p.Receiver(), cause)
	}
	return nil
}
