package e2e

import (
	"testing"

	"chaperone/agent"
	"chaperone/internal/testkit/browsertest"
	"chaperone/internal/testkit/xtest"
)

func TestBrowserOpensItsFirstPageWithNoKeyringDialog(t *testing.T) {
	for state, prepare := range map[string]func(*browsertest.Keyring){
		"not yet made": func(*browsertest.Keyring) {},
		"locked":       func(k *browsertest.Keyring) { k.Unlock(); k.Lock() },
	} {
		for _, command := range []string{"demo", "run"} {
			t.Run(command+" with a keyring "+state, func(t *testing.T) {
				s := newSeat(t)
				keyring := browsertest.StartKeyring(t, s.desk.Env())
				prepare(keyring)
				s.env = append(s.env, keyring.Env...)
				want := "Add House blend to cart"
				if command == "demo" {
					s.start("demo")
				} else { // unlike the demo, a run has a profile that lasts
					host, _ := site(t, "<button>"+want+"</button>")
					s.write("config.yaml", browserSettings(t, "", host))
					s.start("run", "--confirm", "off", "--script", s.browserScript(navigate(host)))
				}
				xtest.Eventually(t, "the first page, or a dialog", func() bool { return keyring.Asked() || len(s.entries(agent.EntryResult)) > 0 })
				if keyring.Asked() {
					t.Fatal("the keyring asks for a password")
				}
				wantIn(t, s.await(agent.EntryResult, 1).Result.Text, want)
			})
		}
	}
}
