package ui

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent"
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
	case entry.Kind == agent.EntryTarget:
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

	// calling is the tool of the call under way, and zoom the last that a zoom showed.
	calling string
	zoom    *picture
	// change stays until the user's next answer, and wish, which is what
	// the agent asks of them, until it is settled.
	change *change
	wish   string
	// offList holds the offers to allow a site, which wait for the result that tells of its refusal.
	offList []line
}

// A line is one item of the activity.
type line struct {
	who, text string
	offer     *offer
}

// An offer is what the user can do about a line, once.
type offer struct {
	label string
	take  func()
	// lasting says that it outlives its run.
	lasting, gone bool
}

// A step is a call that would change something.
type step struct {
	target    tool.Target
	thumbnail *picture
	fate      agent.Fate // empty until its result

	// These are dropped with the result.
	picture, closeUp *picture
	verdict          agent.Fate
	granted          bool
}

func (s *story) begin(task string, first bool) {
	if first {
		*s = story{task: task}
	} else {
		s.say("You", task)
		s.withdrawOffers(true)
		s.change = nil
	}
	s.offList = nil
}

func (s *story) say(who, text string) { s.offer(who, text, nil) }

func (s *story) offer(who, text string, o *offer) {
	if text != "" {
		s.lines = append(s.lines, line{who, text, o})
	}
}

func (s *story) offerSites() { s.lines, s.offList = append(s.lines, s.offList...), nil }

// withdrawOffers ends those of a run that is over, or else all.
func (s *story) withdrawOffers(all bool) {
	for _, l := range s.lines {
		if l.offer != nil && (all || !l.offer.lasting) {
			l.offer.gone = true
		}
	}
}

func (s *story) add(n news) {
	s.draft += n.Piece
	s.say("You", n.Told)
	if request := n.Status.Pending; request != nil && (request.Kind == agent.AskTakeOver || request.Kind == agent.AskQuestion) {
		s.wish = request.Text
	}
	s.latest = cmp.Or(n.picture, s.latest)
	e := n.Entry
	if e == nil {
		return
	}
	switch e.Kind {
	case agent.EntryReply:
		s.draft = ""
		s.say("Agent", e.Text)
	case agent.EntrySummary:
		s.say("Note", "The conversation has grown long, so the agent goes on from its notes.")
	case agent.EntryNote:
		s.draft = ""
		s.say("Problem", e.Text)
	case agent.EntryAnswer:
		if e.Asked == agent.AskQuestion || e.Asked == agent.AskTakeOver {
			s.say("Agent", s.wish)
			s.say("You", e.Text)
		}
		if e.Choice != agent.Yes || e.Asked != agent.AskTakeOver {
			s.wish = ""
		}
	case agent.EntryCall:
		s.calling = e.Call.Name
	case agent.EntryTarget:
		if last := len(s.steps) - 1; last >= 0 && s.steps[last] == s.current {
			s.steps = s.steps[:last] // it has been corrected
		}
		s.current = &step{target: *e.Target, picture: n.picture, closeUp: n.closeUp}
		if n.picture != nil {
			s.current.thumbnail = n.picture.thumbnail()
			s.steps = append(s.steps, s.current)
		}
	case agent.EntryVerdict:
		s.addVerdict(*e)
	case agent.EntryRestore:
		s.say("Step", e.Text)
	case agent.EntryResult:
		s.addResult(*e.Result, n.picture)
	case agent.EntryTakeOver:
		s.say("You", "Took over.")
	case agent.EntryHandBack:
		s.wish = ""
		s.say("You", "Handed back.")
	}
	// The record has the whole run; the window keeps what its strip shows.
	s.steps = slices.Delete(s.steps, 0, max(0, len(s.steps)-stripSteps))
}

func (s *story) addVerdict(e agent.Entry) {
	if s.current != nil {
		s.current.verdict, s.current.granted = e.Fate, e.By == consent.ByGrant
	}
	if e.By == agent.ByUser {
		s.change = nil
	}
	if e.Fate == agent.Declined {
		s.say("You", e.Text)
	}
}

// refMark matches what only a model has a use for.
var refMark = regexp.MustCompile(` \[ref_\d+\]`)

func (s *story) addResult(result tool.Result, after *picture) {
	c, who := s.current, "Step"
	if c != nil && c.granted {
		who = "Granted"
	}
	if s.calling != agent.AskUserTool || result.IsError {
		s.say(who, refMark.ReplaceAllString(result.AuditLine(), ""))
	}
	if result.NoEffect {
		s.say("Note", "Nothing visibly changed.")
	}
	for _, refusal := range result.Refused {
		s.say("Refused", refusal)
	}
	s.offerSites()
	s.saved = s.saved || len(result.Files) > 0
	if strings.HasSuffix(s.calling, "_zoom") && after != nil {
		s.zoom = after
	}
	if s.current = nil; c == nil {
		return
	}
	if result.Changed {
		s.change = newChange(c.target, c.picture, after)
	}
	if c.fate = c.verdict; c.fate == agent.Allowed && result.IsError {
		c.fate = agent.Failed
	}
	c.picture, c.closeUp, c.target.Detail, c.target.Evidence = nil, nil, nil, nil
}
