package run

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent"
	"chaperone/internal/card"
	"chaperone/ui/internal/kit"
	"chaperone/ui/internal/picture"
)

// A decodedEvent is an event with its pictures decoded.
type decodedEvent struct {
	agent.Event
	picture, closeUp *picture.Picture
}

func decodeEvent(e agent.Event) decodedEvent {
	event := decodedEvent{Event: e}
	switch entry := e.Entry; {
	case entry == nil:
	case entry.Kind == agent.EntryTarget:
		event.picture = picture.New(entry.Target.Frame)
		event.closeUp = picture.CloseUp(*entry.Target)
	case entry.Result != nil:
		event.picture = picture.New(entry.Result.Frame)
	}
	return event
}

// A transcript is what has happened in a conversation, as the window tells it.
type transcript struct {
	task  string
	lines []line
	// draft is the text that the model is still writing.
	draft string
	steps []*step
	// current is the step under way, which has not had its result.
	current *step
	latest  *picture.Picture
	// saved says that the browser has saved a file.
	saved bool

	progress progress
	// said is the model's last message, which is the intent of a call that has none.
	said string

	// calling is the tool of the call under way, and zoom the last that a zoom showed.
	calling string
	zoom    *picture.Picture
	// zoomed is when that was, and sinceZoom counts the steps that have acted since.
	zoomed    time.Time
	sinceZoom int
	// change stays until the user's next answer, and agentAsks, the agent's
	// question or request to take over, until it is settled.
	change    *change
	agentAsks string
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
	label  string
	take   func()
	button *kit.Button
	// lasting says that it outlives its run.
	lasting, gone bool
	// planned says that it ends with its plan.
	planned bool
	// site is the one that it would let open.
	site string
}

// A step is a call that would change something.
type step struct {
	target    tool.Target
	thumbnail *picture.Picture
	fate      agent.Fate // It is empty until the result.

	// These are dropped with the result.
	picture, closeUp *picture.Picture
	verdict          agent.Fate
	granted          bool
}

func (t *transcript) begin(task string, first bool) {
	if first {
		*t = transcript{task: task}
	} else {
		t.say("You", task)
		t.withdrawOffers(true)
		t.change = nil
	}
	t.offList, t.progress = nil, progress{}
}

func (t *transcript) say(who, text string) { t.offer(who, text, nil) }

func (t *transcript) offer(who, text string, o *offer) {
	if text != "" {
		t.lines = append(t.lines, line{who, text, o})
	}
}

func (t *transcript) offerSites() { t.lines, t.offList = append(t.lines, t.offList...), nil }

// offerAgain brings the offer for a site back into view, as it is made only once.
func (t *transcript) offerAgain(site string) {
	for _, l := range t.lines {
		if o := l.offer; o != nil && !o.gone && site != "" && o.site == site {
			o.gone = true
			t.offList = append(t.offList, line{l.who, l.text, &offer{label: o.label, take: o.take, site: site}})
		}
	}
}

// withdrawOffers ends those of a run that is over, or else all.
func (t *transcript) withdrawOffers(all bool) {
	for _, l := range t.lines {
		if l.offer != nil && (all || !l.offer.lasting) {
			l.offer.gone = true
		}
	}
}

func (t *transcript) add(event decodedEvent) {
	t.draft += event.Piece
	t.say("You", event.Told)
	if request := event.Status.Pending; request != nil && (request.Kind == agent.AskTakeOver || request.Kind == agent.AskQuestion) {
		t.agentAsks = request.Text
	}
	t.latest = cmp.Or(event.picture, t.latest)
	e := event.Entry
	if e == nil {
		return
	}
	switch e.Kind {
	case agent.EntryReply:
		t.draft, t.said = "", e.Text
		t.say("Agent", e.Text)
	case agent.EntrySummary:
		t.say("Note", "The conversation has grown long, so the agent goes on from its notes.")
	case agent.EntryNote:
		t.draft = ""
		t.say("Note", e.Text)
	case agent.EntryWrite:
		t.addWrite(*e)
	case agent.EntryAnswer:
		if e.Plan != nil && (e.Choice == agent.Yes || e.Text == "") {
			t.progress = progress{plan: e.Plan}
		}
		if e.Asked == agent.AskQuestion || e.Asked == agent.AskTakeOver {
			t.say("Agent", t.agentAsks)
			t.say("You", e.Text)
		}
		if e.Choice != agent.Yes || e.Asked != agent.AskTakeOver {
			t.agentAsks = ""
		}
	case agent.EntryCall:
		t.calling, t.progress = e.Call.Name, t.progress.after(cmp.Or(e.Call.Intent(), t.said))
	case agent.EntryTarget:
		if last := len(t.steps) - 1; last >= 0 && t.steps[last] == t.current {
			t.steps = t.steps[:last] // It has been corrected.
		}
		t.current = &step{target: *e.Target, picture: event.picture, closeUp: event.closeUp}
		if event.picture != nil {
			t.current.thumbnail = event.picture.Thumbnail()
			t.steps = append(t.steps, t.current)
		}
	case agent.EntryVerdict:
		t.addVerdict(*e)
	case agent.EntryRestore:
		t.say("Step", e.Text)
	case agent.EntryResult:
		t.addResult(*e.Result, event.picture)
	case agent.EntryTakeOver:
		t.say("You", "Took over.")
	case agent.EntryHandBack:
		t.agentAsks = ""
		t.say("You", "Handed back.")
	}
	// The record has the whole run; the window keeps what its strip shows.
	t.steps = slices.Delete(t.steps, 0, max(0, len(t.steps)-stripSteps))
}

func (t *transcript) addVerdict(e agent.Entry) {
	if t.current != nil {
		t.current.verdict, t.current.granted = e.Fate, e.By == consent.ByGrant
	}
	if e.By == agent.ByUser {
		t.change = nil
	}
	if e.Fate == agent.Declined {
		t.say("You", e.Text)
	}
}

func (t *transcript) addWrite(e agent.Entry) {
	switch what := e.Target.Write.Request; {
	case e.Fate != agent.Allowed:
		t.say("Not sent", what)
	case e.Target.Effect != tool.Open:
		t.say("Sent", what)
	}
}

func (t *transcript) addResult(result tool.Result, after *picture.Picture) {
	c, who := t.current, "Step"
	if c != nil && c.granted {
		who = "Granted"
	}
	if t.calling != agent.AskUserTool || result.IsError {
		t.say(who, card.WithoutRefs(result.AuditLine()))
	}
	if result.NoEffect {
		t.say("Note", "Nothing visibly changed.")
	}
	for _, refusal := range result.Refused {
		t.say("Refused", refusal)
	}
	if c != nil && result.IsError {
		t.offerAgain(tool.SiteOf(c.target.Destination))
	}
	t.offerSites()
	t.saved = t.saved || len(result.Files) > 0
	if strings.HasSuffix(t.calling, "_zoom") && after != nil {
		t.zoom, t.zoomed, t.sinceZoom = after, time.Now(), 0
	} else if c != nil && c.target.Gesture != "" {
		t.sinceZoom++
	}
	if t.current = nil; c == nil {
		return
	}
	if result.Changed {
		t.change = newChange(c.target, c.picture, after)
	}
	if c.fate = c.verdict; c.fate == agent.Allowed && result.IsError {
		c.fate = agent.Failed
	}
	c.picture, c.closeUp, c.target.Detail, c.target.Evidence = nil, nil, nil, nil
}

// zoomIsRecent reports whether the last zoom can be the source of what is typed now.
func (t *transcript) zoomIsRecent() bool {
	const age, steps = 90 * time.Second, 8
	return t.zoom != nil && time.Since(t.zoomed) < age && t.sinceZoom < steps
}
