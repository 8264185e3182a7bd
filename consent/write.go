package consent

import (
	"slices"
	"strings"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent/internal/words"
)

// judgeWrite returns the verdict on a request that an unasked step has set off.
func (p Policy) judgeWrite(t tool.Target, memory Memory) agent.Verdict {
	if reason := riskOfWrite(t); reason != "" && t.Effect != tool.Open {
		return ask(agent.Risky, reason)
	} else if memory.wasDeclined(t) {
		return ask(agent.Risky, declinedBefore)
	} else if verdict, decided := p.judgeVisit(t, memory); decided {
		return verdict
	}
	return ask(agent.Routine, "a step that you were not asked about would change something on the site")
}

// riskOfWrite says why a request reads as risky, or returns "".
func riskOfWrite(t tool.Target) string {
	passwords := 0
	for _, field := range t.Write.Fields {
		if field.Card {
			return reasonFor(words.Purchase)
		} else if field.Password {
			passwords++
		}
	}
	switch {
	case t.Write.Method == "DELETE":
		return Deletes
	case len(t.Write.Words) > 0 && slices.Contains([]string{"read", "unread", "seen"}, t.Write.Words[len(t.Write.Words)-1]):
		return "" // it marks a message, and sends none
	case passwords > 1: // one is a sign-in
		return reasonFor(words.Access)
	}
	return firstHazard(words.Of(strings.Join(t.Write.Words, " ")).HasInRequest)
}
