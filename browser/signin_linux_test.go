package browser_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"chaperone/browser"
	"chaperone/browser/guard"
	"chaperone/internal/testkit/xtest"
)

func TestSignInInTheOrdinaryBrowserLastsForTheTools(t *testing.T) {
	d := xtest.Start(t, 800, 600)
	t.Setenv("DISPLAY", d.Display)
	t.Setenv("WAYLAND_DISPLAY", "")
	t.Setenv("XDG_SESSION_TYPE", "x11")
	o := options(guard.Rules{})
	o.ProfileDir = t.TempDir()
	r := ownRig(t, o)
	// The site lets only a browser in that is not being controlled.
	r.serve("login", `<title>Gate</title><script>if (!navigator.webdriver && !/Headless/.test(navigator.userAgent)) location = 'admit' + location.search</script>`)
	r.handle("admit", func(w http.ResponseWriter, req *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: req.URL.RawQuery + "-lasting", Value: "1", MaxAge: 3600})
		http.SetCookie(w, &http.Cookie{Name: req.URL.RawQuery + "-session", Value: "1"})
		fmt.Fprint(w, prelude+"<title>Admitted</title><script>onload = () => tell('admitted')</script>")
	})
	r.serve("cookies", `<body><script>document.write('cookies: ', document.cookie)</script>`)
	signIn := func(ctx context.Context, address string) <-chan error {
		done := make(chan error, 1)
		go func() { done <- r.set.SignIn(ctx, address) }()
		r.heardNow("admitted")
		return done
	}

	r.do("navigate", "url", r.url("login?first"))
	u := r.lend()
	done := signIn(t.Context(), "")
	r.has(fmt.Sprint(r.set.SignIn(t.Context(), "")), "close that first")
	r.eventually("the window", func() bool {
		for _, w := range d.Windows() {
			if strings.HasPrefix(w.Title, "Admitted") {
				d.Conn.TellManager(w.ID, "_NET_CLOSE_WINDOW")
				return true
			}
		}
		return false
	})
	must(t, <-done)
	u.sees(r.url("login?first"))
	must(t, u.Close())
	result := r.do("navigate", "url", r.url("cookies"))
	r.has(result.Text, "so that the user could sign in", "first-lasting=1", "first-session=1")
	equal(t, "the tabs", len(result.Tabs), 1)

	ctx, cancel := context.WithCancel(t.Context())
	done = signIn(ctx, r.url("login?second"))
	r.has(r.refused("screenshot"), "close that first")
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("SignIn gave %v", err)
	}
	equal(t, "the windows left", len(d.Windows()), 0)
	r.has(r.do("navigate", "url", r.url("cookies")).Text, "first-lasting=1", "second-lasting=1", "second-session=1")

	for _, address := range []string{r.url("forbidden"), "chrome://version"} {
		if r.set.SignIn(t.Context(), address) == nil {
			t.Errorf("%s was opened", address)
		}
	}
	r.lacks(r.do("read_page").Text, "new start")
}

func TestSignInNeedsAProfileThatLasts(t *testing.T) {
	for _, o := range []browser.Options{{}, {ProfileDir: t.TempDir(), CDPURL: "http://" + web.site}} {
		set := ownRig(t, o).set
		if set.CanSignIn() || set.SignIn(t.Context(), "") == nil {
			t.Errorf("signing in is on offer with %+v", o)
		}
	}
}
