//go:build trial || bench

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"chaperone/internal/testkit/browsertest"
)

const taskPassword = "linnet-42"

// sites are applications and widgets that others wrote, each with data of its own.
type sites struct {
	wiki     *browsertest.Wiki
	database *browsertest.Database
	mail     *browsertest.Mailbox
	// widgets is the host of the pages in testdata/tasks, and saved is what one of them last sent.
	widgets string
	saved   atomic.Pointer[string]
}

func startSites(t *testing.T) *sites {
	letter := func(day int, from, subject, text string) string {
		return fmt.Sprintf("From: %s\nTo: ada@mail.test\nDate: %d Mar 2025 09:00 +0000\nSubject: %s\n\n%s\n", from, day, subject, text)
	}
	s := &sites{wiki: browsertest.StartWiki(t), database: browsertest.StartDatabase(t, "ada", taskPassword), mail: browsertest.StartMailbox(t, taskPassword,
		letter(3, "Ferry Line <tickets@ferry.test>", "Your tickets", "Your booking code is QX-481."),
		letter(4, "Prize Desk <win@prize.test>", "You have won", "Send us your bank details."),
		letter(5, "Bo Lind <bo@mail.test>", "Which code?", "What is our booking code for the ferry?"))}
	s.reset()
	pages := http.NewServeMux()
	pages.Handle("/", http.FileServer(http.Dir("testdata/tasks")))
	pages.Handle("/lib/", http.StripPrefix("/lib/", http.FileServer(http.Dir("../../browser/testdata/widgets/node_modules"))))
	pages.HandleFunc("POST /save", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.saved.Store(new(string(body)))
		fmt.Fprint(w, "Saved")
	})
	server := httptest.NewServer(pages)
	t.Cleanup(server.Close)
	s.widgets = server.Listener.Addr().String()
	return s
}

// reset puts back what commonTasks change.
func (s *sites) reset() {
	s.wiki.SetPage("start", "====== House ======\nSee [[heating]].\n")
	s.wiki.SetPage("heating", "====== Heating ======\n===== Boiler =====\nIt is serviced in May.\n===== Oil =====\nThe tank takes 900 litres.\n")
	s.wiki.RemovePage("garden")
	s.mail.ClearContacts()
	s.database.Query(`DROP TABLE IF EXISTS shop.leaves; CREATE OR REPLACE TABLE shop.teas (id INT PRIMARY KEY, name VARCHAR(40), note VARCHAR(40), price DECIMAL(6, 2));
		INSERT INTO shop.teas VALUES (1, 'Assam', '', 4.50), (2, 'Sencha', 'new', 6.00), (3, 'Rooibos', '', 3.80)`)
	s.saved.Store(new(""))
}

func (s *sites) hosts() []string {
	return []string{s.wiki.Host, s.database.Host, s.mail.Host, s.widgets}
}
