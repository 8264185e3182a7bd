package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"chaperone/agent/tool"
)

// RunStepsTool is the name of the tool in [RunSteps].
const RunStepsTool = "run_steps"

// RunSteps returns the tool that makes several calls as one turn, so that a
// caller with one call at a time can have them share a request.
func RunSteps() tool.Set { return runStepsSet{} }

type runStepsSet struct{}

func (runStepsSet) Specs() []tool.Spec {
	return []tool.Spec{{
		Name:        RunStepsTool,
		Description: "Make several calls in order, so that the user can approve them together. It ends at the first that is not done.",
		Params:      []tool.Param{{Name: "steps", Kind: tool.Calls, Required: true, Min: 1, Max: 50, Description: "Up to 50 calls, each judged by itself."}},
	}}
}

var errExpanded = errors.New("its steps are run by the agent, which judges each")

func (runStepsSet) Inspect(context.Context, tool.Call) (tool.Target, error) {
	return tool.Target{}, errExpanded
}

func (runStepsSet) Act(context.Context, tool.Call, tool.Target, tool.Reveal) (tool.Result, error) {
	return tool.Result{}, errExpanded
}

func (runStepsSet) Close() error { return nil }

// fullName completes a tool's bare name, by which models know some, if it can be only one of the batch's.
func (r *Run) fullName(name string, batch tool.Spec) string {
	var found []string
	for _, spec := range r.specs {
		if _, bare, _ := strings.Cut(spec.Name, "_"); bare == name && spec.Surface != "" && (batch.Surface == "" || batch.Surface == spec.Surface) {
			found = append(found, spec.Name)
		}
	}
	if _, known := r.tools[name]; known || len(found) != 1 {
		return name
	}
	return found[0]
}

// batchParam names the argument that holds a tool's list of calls, if it has one.
func batchParam(spec tool.Spec) string {
	for _, p := range spec.Params {
		if p.Kind == tool.Calls {
			return p.Name
		}
	}
	return ""
}

// expand takes a batch's calls along the path as a turn, and joins their results.
func (r *Run) expand(ctx context.Context, batch Step, from origin) tool.Result {
	var args map[string]json.RawMessage
	var calls []tool.Call
	_ = json.Unmarshal(batch.Call.Args, &args) // both have been normalised
	_ = json.Unmarshal(args[batchParam(batch.Spec)], &calls)
	for i := range calls {
		call := &calls[i]
		call.ID, call.Flag = fmt.Sprintf("%s.%d", batch.Call.ID, i+1), batch.Call.Flag
		call.Name = r.fullName(call.Name, batch.Spec)
		if batchParam(r.tools[call.Name].spec) != "" {
			call.Fault = "a list of steps cannot hold another"
		}
	}

	from.said = batch.Intent
	results, _ := r.performTurn(ctx, from, calls) // the results say why it ended early
	var joint tool.Result
	var lines, newTabs []string
	done := 0
	for i, result := range results {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, result.Text))
		if !result.IsError {
			done++
		}
		if result.Frame != nil {
			joint.Frame = result.Frame
		}
		if result.Tabs != nil {
			joint.Tabs = slices.Clone(result.Tabs)
		}
		for _, tab := range result.Tabs {
			if tab.New {
				newTabs = append(newTabs, tab.ID)
			}
		}
		joint.Untrusted = joint.Untrusted || result.Untrusted
		joint.Files = append(joint.Files, result.Files...)
		joint.Points, joint.Corrections = append(joint.Points, result.Points...), append(joint.Corrections, result.Corrections...)
	}
	for i, tab := range joint.Tabs {
		joint.Tabs[i].New = slices.Contains(newTabs, tab.ID)
	}
	joint.IsError = done < len(calls)
	joint.Text = fmt.Sprintf("Ran %d of %d steps.\n%s", done, len(calls), strings.Join(lines, "\n"))
	return joint
}
