package agent

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"chaperone/agent/tool"
)

// A turn is stale if a recent one did the same and saw the same. The run asks
// after this many in a row, and not before a cycle has come round three times.
const (
	maxStale        = 4
	maxStaleWaiting = 20 // a download or a build may rightly show nothing for long
	recentTurns     = 100
)

type fingerprint [sha256.Size]byte

// A loopDetector notices a model that gets nowhere.
type loopDetector struct {
	mu      sync.Mutex
	turn    []byte // what the current turn has done and seen
	waiting bool   // a stale turn, or the current one, has waited
	seen    []fingerprint
	stale   []fingerprint
}

// A page that is loaded again has new refs, and is the same page.
var refs = regexp.MustCompile(`\bref_\d+`)

func (r *loopDetector) add(w activeStep, result tool.Result) {
	var args map[string]json.RawMessage
	_ = json.Unmarshal(w.Call.Args, &args) // if they are broken, the result says how
	delete(args, "intent")
	// Input's own result does not show what it changed; the next Target does.
	var before, after string
	if w.Target.Frame != nil && !result.NoEffect && !result.IsError {
		before = w.Target.Frame.ID
	}
	if result.Frame != nil {
		after = result.Frame.ID
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.turn = append(r.turn, refs.ReplaceAll(fmt.Appendf(nil, "%s %s %v %s %s %s\n", w.Call.Name, args, w.Target.Box, before, after, result.Text), nil)...)
	r.waiting = r.waiting || strings.HasSuffix(w.Call.Name, "_wait")
}

// endTurn returns the number of stale turns if they are too many, and then
// counts anew. Otherwise it returns zero.
func (r *loopDetector) endTurn() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.turn) == 0 {
		return 0
	}
	turn := fingerprint(sha256.Sum256(r.turn))
	r.turn = nil
	if !slices.Contains(r.seen, turn) {
		r.seen = append(r.seen[max(0, len(r.seen)+1-recentTurns):], turn)
		r.stale, r.waiting = nil, false
		return 0
	}
	r.stale = append(r.stale, turn)
	cycle := map[fingerprint]bool{}
	for _, f := range r.stale {
		cycle[f] = true
	}
	count := len(r.stale)
	if count < max(maxStale, 2*len(cycle)) || r.waiting && count < maxStaleWaiting {
		return 0
	}
	r.stale, r.waiting = nil, false
	return count
}

// checkProgress asks whether to go on when the model only repeats itself. A
// script sends nothing anywhere, repeats on purpose, and ends by itself.
func (r *Run) checkProgress() (asked bool, err error) {
	stale := r.loopDetector.endTurn()
	if stale == 0 || r.cfg.Model.Info().Recipient == "" {
		return false, nil
	}
	return true, r.askToGoOn(r.ctx, fmt.Sprintf("the agent has repeated itself %d times with no progress", stale))
}
