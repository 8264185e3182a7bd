package agent

import (
	"strings"

	"chaperone/agent/model"
)

// Tell adds an instruction from the user, and reports whether the run took it.
// The model gets it with its next request, and calls that it wrote without it
// do not start, but for one that the user approves afterwards. An outside agent
// gets it with its next result.
func (r *Run) Tell(text string) bool {
	if text = strings.TrimSpace(text); text == "" {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.finishing || r.ctx.Err() != nil {
		return false
	}
	r.added = append(r.added, r.scrub(text))
	r.publish(Event{Told: r.scrub(text)})
	return true
}

// takeUnread records and returns what the user has added since it was last called.
func (r *Run) takeUnread() string {
	r.mu.Lock()
	added, back, guide := r.added, r.handedBack, r.guide
	r.added, r.handedBack, r.guide = nil, false, ""
	r.mu.Unlock()
	var parts []string
	if back {
		parts = append(parts, handedBack)
	}
	if guide != "" {
		parts = append(parts, guide)
	}
	for _, text := range added {
		_ = r.record(Entry{Kind: EntryInstruction, By: ByUser, Text: text}) // a failure stops the run
		parts = append(parts, "The user adds: "+text)
	}
	return strings.Join(parts, "\n")
}

const unreadInstruction = "the user has added an instruction; read it, then send the calls that still fit"

// unread counts the instructions that the run's model has yet to be given.
func (r *Run) unread() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.cfg.Model == nil {
		return 0
	}
	return len(r.added)
}

// passOnUnread adds what the user has said to the conversation.
func (r *Run) passOnUnread(conversation *Conversation) {
	if added := r.takeUnread(); added != "" {
		r.essentials.keep(added)
		conversation.Messages = append(conversation.Messages, model.Message{Role: model.User, Text: added})
	}
}

// mayFinish reports whether the model's answer ends the run. It does not while
// there is an unread instruction or another task.
func (r *Run) mayFinish() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.finishing = !r.hasUnread() && len(r.tasks) == 1
	return r.finishing
}

// hasUnread reports whether the user has the controls, or has said something that
// the model has not read. It needs r.mu.
func (r *Run) hasUnread() bool { return len(r.added) > 0 || r.takeOver != nil || r.handedBack }
