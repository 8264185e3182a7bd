package ui

import (
	"cmp"
	"slices"

	"chaperone/agent"
	"chaperone/agent/tool"
)

// news is an event with its pictures decoded.
type news struct {
	agent.Event
	picture, closeUp *picture
}

func newsOf(e agent.Event) news {
	n := news{Event: e}
	switch entry := e.Entry; {
	case entry == nil:
	case entry.Target != nil:
		n.picture = newPicture(entry.Target.Frame)
		n.closeUp = closeUp(*entry.Target)
	case entry.Result != nil:
		n.picture = newPicture(entry.Result.Frame)
	}
	return n
}

// A story is what has happened in a talk, as the window tells it.
type story struct {
	task  string
	lines []line
	// draft is the text that the model is still writing.
	draft string
	steps []*step
	// current is the step under way, which has not had its result.
	current *step
	latest  *picture
	// saved says that the browser has saved a file.
	saved bool
}

// A line is one item of the activity.
type line struct{ who, text string }

// A step is a call that would change something.
type step struct {
	target    tool.Target
	thumbnail *picture
	fate      agent.Fate // empty until its result

	// These are dropped with the result.
	picture, closeUp *picture
	verdict          agent.Fate
}

func (s *story) begin(task string, first bool) {
	if first {
		*s = story{task: task}
	} else {
		s.say("You", task)
	}
}

func (s *story) say(who, text string) {
	if text != "" {
		s.lines = append(s.lines, line{who, text})
	}
}

func (s *story) add(n news) {
	s.draft += n.Piece
	s.latest = cmp.Or(n.picture, s.latest)
	e := n.Entry
	if e == nil {
		return
	}
	switch e.Kind {
	case agent.EntryReply:
		s.draft = ""
		s.say("Agent", e.Text)
	case agent.EntryNote:
		s.draft = ""
		s.say("Problem", e.Text)
	case agent.EntryTarget:
		s.current = &step{target: *e.Target, picture: n.picture, closeUp: n.closeUp}
		if n.picture != nil {
			s.current.thumbnail = n.picture.thumbnail()
			s.steps = append(s.steps, s.current)
		}
	case agent.EntryVerdict:
		if s.current != nil {
			s.current.verdict = e.Fate
		}
		if e.Fate == agent.Declined {
			s.say("You", e.Text)
		}
	case agent.EntryResult:
		s.say("Step", e.Result.AuditLine())
		for _, refusal := range e.Result.Refused {
			s.say("Refused", refusal)
		}
		s.saved = s.saved || len(e.Result.Files) > 0
		if c := s.current; c != nil {
			if c.fate = c.verdict; c.fate == agent.Allowed && e.Result.IsError {
				c.fate = agent.Failed
			}
			c.picture, c.closeUp, c.target.Detail, c.target.Evidence = nil, nil, nil, nil
		}
		s.current = nil
	}
	// The record has the whole run; the window keeps what its strip can reach.
	const keptSteps = 50
	s.steps = slices.Delete(s.steps, 0, max(0, len(s.steps)-keptSteps))
}
