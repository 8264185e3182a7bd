package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"chaperone/agent/tool"
)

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
	prefix, _, _ := strings.Cut(batch.Call.Name, "_")
	for i := range calls {
		call := &calls[i]
		call.ID, call.Flag = fmt.Sprintf("%s.%d", batch.Call.ID, i+1), batch.Call.Flag
		if _, ok := r.tools[prefix+"_"+call.Name]; ok { // models know some tools by their bare names
			call.Name = prefix + "_" + call.Name
		}
		if batchParam(r.tools[call.Name].spec) != "" {
			call.Fault = "a script cannot hold another script"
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
