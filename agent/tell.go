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
	r.news = append(r.news, r.scrub(text))
	r.publish(Event{Told: r.scrub(text)})
	return true
}

// takeNews records and returns what the user has added since it was last called.
func (r *Run) takeNews() string {
	r.mu.Lock()
	news, back, guide := r.news, r.handedBack, r.guide
	r.news, r.handedBack, r.guide = nil, false, ""
	r.mu.Unlock()
	var parts []string
	if back {
		parts = append(parts, handedBack)
	}
	if guide != "" {
		parts = append(parts, guide)
	}
	for _, text := range news {
		_ = r.record(Entry{Kind: EntryInstruction, By: ByUser, Text: text}) // a failure stops the run
		parts = append(parts, "The user adds: "+text)
	}
	return strings.Join(parts, "\n")
}

const outdated = "the user has added an instruction; read it, then send the calls that still fit"

// unread counts the instructions that the run's model has yet to be given.
func (r *Run) unread() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.cfg.Model == nil {
		return 0
	}
	return len(r.news)
}

// passOnNews adds what the user has said to the conversation.
func (r *Run) passOnNews(talk *Conversation) {
	if news := r.takeNews(); news != "" {
		r.memo.keep(news)
		talk.Messages = append(talk.Messages, model.Message{Role: model.User, Text: news})
	}
}

// mayFinish reports whether the model's answer ends the run. It does not while
// there is news or another task.
func (r *Run) mayFinish() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.finishing = !r.hasNews() && len(r.tasks) == 1
	return r.finishing
}

// hasNews reports whether the user has the controls, or has said something that
// the model has not read. It needs r.mu.
func (r *Run) hasNews() bool { return len(r.news) > 0 || r.handover != nil || r.handedBack }
