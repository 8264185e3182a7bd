package service

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"

	"chaperone/agent/model"
	"chaperone/agent/tool"
)

// CutOff is the Fault of each call in a reply that the output limit ended.
const CutOff = "the reply was cut off by the output limit, so none of its calls ran; send them again, shorter"

// Filtered is the Explanation of a reply that a content filter ended.
const Filtered = "the provider's content filter stopped the reply"

// InputDetails are the cached tokens, which both of OpenAI's APIs also count as input.
type InputDetails struct {
	Read    int64 `json:"cached_tokens"`
	Written int64 `json:"cache_write_tokens"`
}

// Usage counts each token once.
func (d InputDetails) Usage(input, output int64) model.Usage {
	return model.Usage{Input: max(0, input-d.Read-d.Written), CacheWrite: d.Written, CacheRead: d.Read, Output: output}
}

// IDs are the call IDs that a conversation has used.
type IDs map[string]bool

// UsedIDs collects them.
func UsedIDs(messages []model.Message) IDs {
	used := IDs{}
	for _, message := range messages {
		for _, call := range message.Calls {
			used[call.ID] = true
		}
	}
	return used
}

// ReadCall makes a call from what the model wrote. It replaces an ID that is
// missing or was used before. Args is nil if they were no JSON object.
func (used IDs) ReadCall(id, name, arguments string) tool.Call {
	for n := len(used); id == "" || used[id]; n++ {
		id = fmt.Sprintf("call%05d", n) // Mistral's templates want nine letters or digits
	}
	used[id] = true
	call := tool.Call{ID: id, Name: cmp.Or(name, "unnamed")}
	arguments = cmp.Or(strings.TrimSpace(arguments), "{}")
	args, fault := ReadArguments(arguments)
	if call.Fault = fault; fault != "" {
		return call
	}
	call.Args = json.RawMessage(arguments)
	if decision, ok := args["safety_decision"]; ok {
		delete(args, "safety_decision")
		call.Flag = flagOf(decision)
		call.Args, _ = json.Marshal(args) // it was decoded from JSON just now
	}
	return call
}

// ReadArguments returns a call's arguments by name, or else the call's Fault.
func ReadArguments(written string) (args map[string]json.RawMessage, fault string) {
	if json.Unmarshal([]byte(written), &args) != nil || args == nil {
		return nil, fmt.Sprintf("the arguments are not a JSON object: %.200q; send the call again", written)
	}
	return args, ""
}

// Unquoted reads a value that the model wrapped in a string.
func Unquoted(value json.RawMessage) json.RawMessage {
	var quoted string
	if json.Unmarshal(value, &quoted) == nil {
		return json.RawMessage(strings.TrimSpace(quoted))
	}
	return value
}

// flagOf reads Gemini's verdict on a call. What is not a clear yes is a flag.
func flagOf(decision json.RawMessage) string {
	var verdict struct{ Decision, Explanation string }
	_ = json.Unmarshal(decision, &verdict)
	if word := strings.ToLower(verdict.Decision); !Given(decision) || word == "regular" || word == "allowed" {
		return ""
	}
	return cmp.Or(strings.TrimSpace(verdict.Explanation), "it asks for your confirmation")
}

// Arguments returns a call's arguments as a server takes them back. Many parse
// them, and would refuse every later request over a broken one.
func Arguments(written string) string {
	if _, fault := ReadArguments(written); fault != "" {
		return "{}"
	}
	return written
}

// ResultText returns a result for an API that has no mark for an error.
func ResultText(result model.Result) string {
	if result.IsError || result.NotReached {
		return "Error. " + result.Text
	}
	return cmp.Or(result.Text, "Done.")
}

// DataURL returns a frame as an address that holds it.
func DataURL(frame *tool.Frame) string {
	return "data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(frame.JPEG)
}
