package browser_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strconv"
	"testing"
	"time"

	"chaperone/browser/guard"
	"chaperone/internal/testkit/xtest"
)

func (r *rig) servePasswordPage(name string) {
	r.handle(name, func(w http.ResponseWriter, req *http.Request) {
		if user, password, _ := req.BasicAuth(); user != "ada" || password != "tern-colony-3" {
			w.Header().Set("WWW-Authenticate", `Basic realm="Staff"`)
			http.Error(w, "Who are you?", http.StatusUnauthorized)
			return
		}
		r.hear("let in")
		fmt.Fprint(w, prelude+"<h1>The rota, for tern-colony-3</h1>")
	})
}

func TestServerThatAsksForAPasswordIsNamedAndTheUserSignsIn(t *testing.T) {
	r := ownRig(t, options(guard.Rules{}))
	r.servePasswordPage("staff")
	failure := r.refused("navigate", "url", r.url("staff"))
	r.has(failure, "user name and a password", "take over")
	r.lacks(failure, "try again later")

	u := r.lend()
	for _, password := range []string{"wrong-one", "tern-colony-3"} {
		r.eventually("the question", func() bool { return u.brightness(10, 700) < 200 })
		u.write("ada\t" + password + "\n")
	}
	r.heardNow("let in")
	must(t, u.Close())
	r.has(r.do("navigate", "url", r.url("staff")).Text, "The rota, for [password]")
}

func TestUntrustedCertificateIsNamedAndTheAgentCannotGoPastIt(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the site got a request") }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	o := options(guard.Rules{})
	var err error
	o.Guard, err = guard.New(guard.Rules{Offline: true, AllowPrivate: []string{server.Listener.Addr().String()}})
	must(t, err)
	r := ownRig(t, o)
	r.has(r.refused("navigate", "url", server.URL), "certificate cannot be trusted", "take over")
	r.has(r.refused("type", "text", "thisisunsafe"), "certificate cannot be trusted")
	r.has(r.refused("left_click", "x", 380, "y", 500), "certificate cannot be trusted")
}

func TestWindowsOwnDialogsAreNamedAndLeaveThePageUsable(t *testing.T) {
	if runtime.GOOS == "linux" {
		t.Setenv("DISPLAY", xtest.Start(t, 1280, 800).Display)
	}
	for _, headed := range []bool{true, false} {
		o := options(guard.Rules{})
		o.Headed = headed
		r := ownRig(t, o)
		r.open(`<button onclick="print()">Ticket</button> <button onclick="tell('on')">Go on</button>`)
		r.has(r.click("Ticket").Text, "print dialog", "browser_pdf")
		r.lacks(r.click("Go on").Text, "script", "print")
		r.wantHeard("on")
		if _, err := r.try("pdf"); err != nil {
			r.has(err.Error(), "reload")
			r.do("navigate", "url", "reload")
		}
		r.lacks(r.do("pdf").Text, "print dialog")

		r.servePasswordPage("staff")
		result, err := r.try("navigate", "url", r.url("staff"))
		r.has(fmt.Sprint(result.Text, err), "user name and a password")
	}
}

func TestCancelledNavigationStops(t *testing.T) {
	r := newRig(t)
	r.open(`<h1>Still here</h1>`)
	ctx, cancel := context.WithCancel(t.Context())
	r.handle("slow", func(_ http.ResponseWriter, req *http.Request) {
		cancel()
		<-req.Context().Done()
		r.hear("given up")
	})
	c := r.inspect("navigate", "url", r.url("slow"))
	if _, err := r.set.Act(ctx, c.call, c.Target, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("the call ended with %v", err)
	}
	r.awaitHeard("given up")
	r.has(r.do("read_page").Text, "Still here")
}

func TestSlowDownloadGoesOnBetweenCallsAndAHugeOneIsRefusedAtOnce(t *testing.T) {
	o := options(guard.Rules{})
	o.Timeout, o.IdleTimeout = 6*time.Second, time.Second
	r, rest := ownRig(t, o), make(chan struct{})
	r.handle("film.bin", func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Content-Length", req.URL.RawQuery)
		size, _ := strconv.Atoi(req.URL.RawQuery)
		_, _ = w.Write(make([]byte, 3_000_000))
		select {
		case <-rest:
			_, _ = w.Write(make([]byte, size-3_000_000))
		case <-req.Context().Done():
		}
	})
	r.has(r.refused("download", "url", r.url("film.bin?3000000000")), "larger than 2 GiB")
	r.has(r.do("download", "url", r.url("film.bin?5000000")).Text, "Began to download", " of 5.0 MB so far")
	close(rest)
	var files []string
	r.eventually("the file", func() bool {
		files = r.do("wait", "duration", 0.1).Files
		return files != nil
	})
	saved, err := os.Stat(files[0])
	must(t, err)
	equal(t, "the file's size", saved.Size(), 5_000_000)
}
