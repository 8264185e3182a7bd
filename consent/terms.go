package consent

import (
	"fmt"
	"strings"

	"chaperone/agent"
	"chaperone/agent/tool"
)

// Sharing holds the settings that a consent speaks of.
type Sharing struct {
	// Display is the number of the user's monitor, or zero if it is not used.
	Display int
	// Wayland says that the screen is a Wayland desktop, where the user picks the display.
	// With NoHelper it does not tell where its windows are, and less can be promised.
	Wayland, NoHelper bool
	// SwitchesOnNames says that the desktop's accessibility service is off, and will be on for the run.
	SwitchesOnNames bool
	// Browser is tool.Browser or tool.UserBrowser if one is used.
	Browser tool.Surface
	// Recipient receives the frames. It is empty if they stay in the program.
	Recipient string
	// Outside says that Recipient is an agent of the user's, with tools of its own.
	Outside bool
	// Elicited says that the user answers in that agent's own program.
	Elicited bool
	// Servers names the attached MCP servers.
	Servers    []string
	Policy     Policy
	Unattended Unattended
	// Grants are the saved ones that apply.
	Grants []Grant
	// StopWith names the key that stops the run.
	StopWith  string
	RecordDir string
	// KeepDays is how long the record is kept. Zero is for ever.
	KeepDays int
	// MaxMegabytes, if set, is the size of all records past which the oldest are deleted.
	MaxMegabytes int
	// Receiver is the host that each step is posted to, if there is one.
	// PostsScreenshots and PostsHTML say what goes with a step.
	Receiver                    string
	PostsScreenshots, PostsHTML bool
}

// OutsideNote says how far the supervision of an outside agent goes.
const OutsideNote = "Chaperone supervises only the screen and browser actions that it is asked for. " +
	"The agent's other tools, such as its shell and its access to files, are not supervised."

// Terms returns what the user agrees to: who receives the frames, what runs
// unasked, and where the record goes.
func (h Sharing) Terms() *agent.Terms {
	terms := &agent.Terms{Title: "Let the agent start again?"}
	if h.Browser == tool.UserBrowser {
		terms.Title = "Let the agent use your Chrome?"
	}
	if h.Display > 0 {
		terms.Title = "Let the agent use your screen?"
		terms.Clauses = append(terms.Clauses, h.frames(), agent.Clause{Heading: "It can move the pointer and type as you", Detail: h.asks()})
		if h.SwitchesOnNames {
			terms.Clauses = append(terms.Clauses, agent.Clause{
				Heading: "Your desktop's accessibility service is on for this run",
				Detail:  "With it, applications name their buttons and fields. Nothing will speak, and it is switched off again at the end.",
			})
		}
		if h.NoHelper {
			terms.Clauses = append(terms.Clauses, weaker)
		}
	}
	terms.Clauses = append(terms.Clauses, h.pages()...)
	if len(h.Servers) > 0 {
		terms.Clauses = append(terms.Clauses, h.servers())
	}
	if len(h.Grants) > 0 {
		scopes := make([]string, len(h.Grants))
		for i, g := range h.Grants {
			scopes[i] = g.Scope()
		}
		terms.Clauses = append(terms.Clauses, agent.Clause{
			Heading: "What you have always allowed runs without asking",
			Detail:  "That is " + strings.Join(scopes, "; ") + ". What looks risky still asks.",
		})
	}
	if h.Outside {
		terms.Clauses = append(terms.Clauses, agent.Clause{Heading: h.Recipient + " has tools of its own", Detail: OutsideNote})
	}
	if h.Elicited {
		terms.Clauses = append(terms.Clauses, agent.Clause{
			Heading: "You answer in " + h.Recipient,
			Detail:  "Chaperone cannot tell your answers from any that it gives by itself.",
		})
	}
	if h.Receiver != "" {
		terms.Clauses = append(terms.Clauses, h.Posting())
	}
	terms.Clauses = append(terms.Clauses, h.record())
	return terms
}

var weaker = agent.Clause{
	Heading: "Private applications cannot be recognised on this desktop",
	Detail: "The agent may see a password manager, so close it first. A click has no name, so judge it by the picture. Keys go to " +
		"the window with the focus, on any display. Your own mouse and keyboard do not pause the agent, and Chaperone's window " +
		"leaves the screen while it looks or acts.",
}

func (h Sharing) frames() agent.Clause {
	display := fmt.Sprint("Display ", h.Display)
	if h.Wayland {
		display = "the display that you pick"
	}
	if h.Recipient == "" {
		goes := "nowhere"
		if h.Receiver != "" && h.PostsScreenshots {
			goes = "to " + h.Receiver
		}
		return agent.Clause{
			Heading: fmt.Sprintf("Screenshots of %s are taken, and sent %s", display, goes),
			Detail:  "This run follows a script, with no AI model. The screenshots include other windows and notifications.",
		}
	}
	return agent.Clause{
		Heading: fmt.Sprintf("Everything on %s is sent to %s", display, h.Recipient),
		Detail:  "That includes notifications, other windows and the text in those that are covered, each time the agent looks. It looks without asking.",
	}
}

func (h Sharing) pages() []agent.Clause {
	goes := "stays in this program"
	if h.Recipient != "" {
		goes = "is sent to " + h.Recipient
	} else if h.Receiver != "" {
		goes = "is sent to " + h.Receiver
	}
	unasked := "It reads pages and opens some addresses without asking. "
	switch h.Browser {
	case tool.Browser:
		return []agent.Clause{{Heading: "What it sees in its own browser " + goes, Detail: unasked + h.asks()}}
	case tool.UserBrowser:
		return []agent.Clause{{
			Heading: "What it sees in your Chrome " + goes,
			Detail:  "That is the title and address of every tab, and all that is in the tabs that it opens or switches to.",
		}, {
			Heading: "It acts as you, wherever that Chrome is signed in",
			Detail:  unasked + h.asks(),
		}}
	}
	return nil
}

func (h Sharing) servers() agent.Clause {
	clause := agent.Clause{Heading: "It has the tools of your MCP servers: " + strings.Join(h.Servers, ", ")}
	switch h.Unattended {
	case Deny:
		clause.Detail = "Nobody is asked, so every call to them is skipped."
		return clause
	case Off:
		clause.Detail = "Every call to them runs without asking you."
	default:
		clause.Detail = "You approve each call to them first."
	}
	if clause.Detail += " A call can pass them what the agent has seen"; h.Recipient != "" {
		clause.Detail += ", and their replies are sent to " + h.Recipient
	}
	clause.Detail += "."
	return clause
}

func (h Sharing) asks() string {
	asks := "You approve each action first, unless you choose to allow a plan or a place."
	switch {
	case h.Unattended == Off:
		asks = "Every action runs without asking you."
	case h.Unattended == Deny:
		asks = "Nobody is asked: actions that look risky or cannot be named are skipped, and the rest run."
	case h.Policy.OnlyRisky:
		asks = "You approve actions that look risky or cannot be named, and what a page would send. The rest run without asking you."
	}
	if h.NoHelper {
		return asks + " Your desktop's screen-sharing indicator stops it at any time."
	}
	return fmt.Sprintf("%s %s stops it at any time.", asks, h.StopWith)
}

// Posting returns the clause about the Receiver, for a run that asks no consent too.
func (h Sharing) Posting() agent.Clause {
	detail := "That is what the agent says, does and reads"
	if h.PostsScreenshots {
		detail += ", with a screenshot"
	}
	if h.PostsHTML && h.Browser != "" {
		detail += ", and the page's whole HTML"
	}
	return agent.Clause{Heading: "Steps are posted to " + h.Receiver, Detail: detail + ". The setting record.url asks for this."}
}

func (h Sharing) record() agent.Clause {
	kept := "until you delete them"
	if h.KeepDays == 1 {
		kept = "for a day or " + kept
	} else if h.KeepDays > 1 {
		kept = fmt.Sprintf("for %d days or %s", h.KeepDays, kept)
	}
	if h.MaxMegabytes > 0 {
		kept += fmt.Sprintf(" (the newest %d MB)", h.MaxMegabytes)
	}
	return agent.Clause{
		Heading: "A record stays on this computer",
		Detail:  fmt.Sprintf("Screenshots and steps, %s, in %s", kept, h.RecordDir),
	}
}
