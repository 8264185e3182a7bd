package e2e

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chaperone/internal/testkit/browsertest"
	"chaperone/internal/testkit/xtest"
)

// testdata/format1 is what 0.1.0 wrote while it signed in to this page with
// made-up values, under an unlocked GNOME Keyring. Of the profile only the
// cookies are kept, and their expiry is moved to the year 2100.
const (
	clubHost = "127.0.0.1:18807"
	clubRun  = "20261229-165847-64fjav"
	clubPage = `<title>Club</title><form method="post"><input name="user" aria-label="User"><input name="pass" type="password" aria-label="Password">
		<input name="pin" type="password" aria-label="PIN"><input name="card" aria-label="Card"><button>Sign in</button></form>
		<button onclick="fetch('/', {method: 'POST', body: 'more'})">More</button>`
)

// openClub passes on the cookies and the body of each POST.
func openClub(t *testing.T) (posted chan string) {
	posted = make(chan string, 8)
	server := &httptest.Server{Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.Method == http.MethodPost {
			posted <- r.Header.Get("Cookie") + " " + string(body)
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, clubPage)
	})}}
	xtest.Eventually(t, "the port that the stored files name", func() bool {
		var err error
		server.Listener, err = net.Listen("tcp", clubHost)
		return err == nil
	})
	server.Start()
	t.Cleanup(server.Close)
	return posted
}

func TestHomeFolderOfFormat1OpensWhole(t *testing.T) {
	t.Parallel()
	posted, p := openClub(t), newProgram(t, nil)
	keyring := browsertest.StartKeyring(t, nil)
	must(t, os.CopyFS(filepath.Join(keyring.Home, ".local/share/keyrings"), os.DirFS("testdata/format1/keyrings")))
	keyring.Unlock()
	p.env = append(p.env, keyring.Env...)
	must(t, os.CopyFS(p.home, os.DirFS("testdata/format1/home")))

	wantIn(t, p.do("", 0, "grants", "list"), "clicks on "+clubHost)
	wantIn(t, p.do("", 0, "secrets", "list"), "card", clubHost)
	wantIn(t, p.do("", 0, "runs", "list"), clubRun, "finished", "Sign in to the club")
	texts := p.exported()
	texts["the script"] = p.do("", 0, "runs", "replay", "last", "--print")
	wantIn(t, texts["runs show"], "Typed 'ada' into textbox 'User'", "Clicked button 'Sign in'", "Signed in.")
	if pictures := strings.Count(texts["the export as html"], "data:image/jpeg"); pictures < 6 {
		t.Errorf("the export has %d of the 6 screenshots", pictures)
	}
	wantNoPassword(t, texts, "made-up-heron", "wren8")

	// The grant answers for More but not for what that sends, the secret comes from the keyring, and the cookie from the profile.
	p.do("y\ny\ny\nnew heron\ny\ny\nwren9\ny\ny\ny\n", 0, "runs", "replay", clubRun, "--confirm", "terminal")
	wantPosted(t, posted, "member=ada more", "member=ada user=ada&pass=new+heron&pin=wren9&card=made-up-4711")
	wantIn(t, p.do("", 0, "run", "--confirm", "off", "--script", p.browserScript(navigate(clubHost+"/blocked#"))), "blocked_urls")

	for _, name := range []string{"config.yaml", "grants.json", "secrets.json", "runs/" + clubRun + "/journal.jsonl"} {
		before, err := os.ReadFile(filepath.Join("testdata/format1/home", name))
		must(t, err)
		if after, err := os.ReadFile(filepath.Join(p.home, name)); err != nil || string(after) != string(before) {
			t.Errorf("%s has changed: %v", name, err)
		}
	}
}
