package consent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"chaperone/agent/tool"
	"chaperone/browser/guard"
	"chaperone/internal/plain"
)

// PlanTool is the name of the tool of a [Planner].
const PlanTool = "propose_plan"

// A Planner is the tool with which an agent asks for grants once, up front. It is a [tool.Set] and a [tool.Guide].
type Planner struct {
	// Grants get what the user allows. Their Answer must be the run's standing answer.
	Grants *Grants
	// Browser and Desktop are the run's surfaces. Either may be empty.
	Browser, Desktop tool.Surface
	// URLs, if set, has the result say which sites its rules keep out.
	URLs *guard.Guard
}

// Guide implements [tool.Guide].
func (Planner) Guide() string {
	return "For anything beyond a few steps, call " + PlanTool + " first, and name every site and application that you will work in. " +
		"The user is then asked once, and not at each click. Begin the intent of each later call with the number of its step, as in \"2: Open the sheet\"."
}

// Specs implements [tool.Set].
func (Planner) Specs() []tool.Spec {
	return []tool.Spec{{
		Name: PlanTool, LookOnly: true,
		Description: "Show the user your plan. If they approve it, you may click, type and scroll in its places without a question at each step. " +
			"What looks risky, what a page would send and all other places still ask. A new plan replaces the last.",
		Params: []tool.Param{
			{Name: "goal", Kind: tool.String, Required: true, Min: 1, Max: 300, Description: "The task, in one sentence."},
			{Name: "steps", Kind: tool.Strings, Required: true, Min: 1, Max: 20, Description: "Up to 20 short sentences."},
			{Name: "sites", Kind: tool.Strings, Max: 12, Description: "Hosts, such as shop.example.com, each with its port if it has one."},
			{Name: "apps", Kind: tool.Strings, Max: 12, Description: "Applications, such as LibreOffice Calc."},
		},
	}}
}

// read returns a call's plan, and the grant for each of its places.
func (p Planner) read(call tool.Call) (plan tool.Plan, grants []Grant, err error) {
	var args struct {
		Goal               string
		Steps, Sites, Apps []string
	}
	_ = json.Unmarshal(call.Args, &args) // they have been normalised
	plan.Goal = strings.Join(strings.Fields(args.Goal), " ")
	for _, step := range args.Steps {
		plan.Steps = append(plan.Steps, plain.Clip(strings.Join(strings.Fields(step), " "), 300))
	}
	add := func(surface tool.Surface, place string) {
		if g := (Grant{Kind: Work, Surface: surface, Place: place, Planned: true}); surface != "" && place != "" && !slices.Contains(grants, g) {
			plan.Places, grants = append(plan.Places, g.Where()), append(grants, g)
		}
	}
	for _, site := range args.Sites {
		u, err := guard.Parse(site)
		switch {
		case strings.TrimSpace(site) == "":
		case err != nil || u.Host == "" || u.User != nil || strings.Contains(u.Host, "*"):
			return plan, nil, fmt.Errorf("%.80q is not a site; name each host by itself, as in shop.example.com", site)
		case strings.HasPrefix(strings.ToLower(strings.TrimSpace(site)), insecure):
			add(p.Browser, insecure+u.Host)
		default:
			add(p.Browser, u.Host)
		}
	}
	for _, app := range args.Apps {
		// A list of names in one would pass for a sentence on the card, and grant them all.
		if name := strings.Fields(app); len(name) > 4 || len(app) > 60 {
			return plan, nil, fmt.Errorf("%.80q is not the name of one application", app)
		}
		add(p.Desktop, strings.Join(strings.Fields(app), " "))
	}
	return plan, grants, nil
}

// Inspect implements [tool.Set].
func (p Planner) Inspect(_ context.Context, call tool.Call) (tool.Target, error) {
	_, _, err := p.read(call)
	return tool.Target{Action: "Propose a plan"}, err
}

// Act implements [tool.Set].
func (p Planner) Act(ctx context.Context, call tool.Call, _ tool.Target, _ tool.Reveal) (tool.Result, error) {
	plan, asked, err := p.read(call)
	if err != nil {
		return tool.Result{}, err
	}
	reply, err := tool.Ask(ctx, tool.Question{Plan: &plan})
	if err != nil {
		return tool.Result{}, err
	}
	var granted []Grant
	var places, left []string
	for i, g := range asked {
		if reply.Yes && !slices.Contains(reply.Unticked, i) {
			granted, places = append(granted, g), append(places, plan.Places[i])
		} else {
			left = append(left, plan.Places[i])
		}
	}
	p.Grants.replacePlanned(granted)
	switch {
	case !reply.ByUser && !reply.Yes:
		return tool.Result{Text: "Proposed a plan, but nobody is there to approve it, so nothing was granted.\nGo on: each step is judged by itself."}, nil
	case !reply.Yes && reply.Text != "":
		return tool.Result{Text: "Proposed a plan, which the user did not approve, so nothing was granted.\nThe user says: " + reply.Text, IsError: true}, nil
	case !reply.Yes:
		return tool.Result{Text: "Proposed a plan, and the user chose to be asked at each step, so nothing was granted.\nGo on."}, nil
	}
	lines := []string{"Proposed a plan, which the user approved.", "No place was granted, so each step asks."}
	if len(places) > 0 {
		lines[1] = "Granted for this run: work " + strings.Join(places, ", ") + ". What looks risky, what a page would send and all other places still ask."
	}
	if len(places) > 0 && len(left) > 0 {
		lines = append(lines, "Not granted, so each step asks: work "+strings.Join(left, ", ")+".")
	}
	return tool.Result{Text: strings.Join(slices.Concat(lines, p.keptOut(granted), saidWithYes(reply)), "\n")}, nil
}

func saidWithYes(reply tool.Reply) []string {
	if reply.Text == "" {
		return nil
	}
	return []string{"The user says: " + reply.Text}
}

// keptOut says which granted sites cannot open, since a plan lifts no rule.
func (p Planner) keptOut(granted []Grant) (lines []string) {
	for _, g := range granted {
		if u, err := guard.Parse(g.Place); err == nil && p.URLs != nil && g.Surface.IsBrowser() {
			if err := p.URLs.CheckDocument(u); err != nil {
				lines = append(lines, "But "+err.Error()+".")
			}
		}
	}
	return lines
}

// Close implements [tool.Set].
func (Planner) Close() error { return nil }
