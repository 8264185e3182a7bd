package e2e

import (
	"fmt"
	"testing"

	"chaperone/agent"
)

const buttonsPage = `<button onclick="fetch('/', {method: 'POST', body: 'more'})">More</button>
	<button onclick="fetch('/', {method: 'POST', body: 'delete'})">Delete all</button>`

func TestAlwaysAllowOutlastsARestartIsListedAndCanBeRevoked(t *testing.T) {
	t.Parallel()
	host, posted := formSite(t, buttonsPage)
	p := newProgram(t, nil)
	p.write("config.yaml", browserSettings(t, "", host))
	run := []string{"run", "--confirm", "terminal", "--script", p.browserScript(navigate(host), clickButton("More"), clickButton("Delete all"))}
	p.do("y\nalways\nn\n", 0, run...)
	wantIn(t, p.do("", 0, "grants", "list"), "1  work on "+host)
	p.do("y\nn\n", 0, run...) // the site now opens unasked, and what More sends is held
	wantPosted(t, posted, "more", "more")

	wantIn(t, p.do("", 2, "grants", "revoke", "2"), "nothing was revoked")
	wantIn(t, p.do("", 0, "grants", "revoke", "1"), "Revoked work on "+host)
	wantIn(t, p.do("", 0, "grants", "list"), "Nothing is always allowed.")
	p.do("y\nn\nn\n", 0, run...)
	wantPosted(t, posted)

	yes, no := "allowed by user", "declined by user"
	p.wantVerdicts(yes, yes, no, "allowed by grant", "allowed by grant", no, yes, no, no)
	if reason := p.await(agent.EntryVerdict, 5).Text; reason != fmt.Sprintf("work on %s, always", host) {
		t.Errorf("the record names the grant %q", reason)
	}
}

func TestDamagedGrantsAreNotUsedAndNotOverwritten(t *testing.T) {
	t.Parallel()
	p := newProgram(t, nil)
	p.write("grants.json", "{")
	wantIn(t, p.do("", 1, "grants", "revoke", "all"), "grants.json is damaged")
	wantIn(t, p.do("", 0, "run", "--confirm", "terminal", "--script", p.script()), "Your saved grants are not used")
}
