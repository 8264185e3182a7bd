package proxy

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"chaperone/browser/guard"
)

func TestAnotherUsersProgramIsNotServed(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can start a program as another user; TestListenerAdmitsOnlyItsUser covers the rule")
	}
	for _, method := range []string{"--no-proxytunnel", "--proxytunnel"} {
		w := (&world{upstream: func(*url.URL) (*url.URL, error) { return url.Parse("http://me:pw@proxy.test:3128") }}).start(t, guard.Rules{}, false)
		fetch := func(uid uint32) (string, error) {
			curl := exec.CommandContext(t.Context(), "curl", "-sS", method, "--proxy", w.proxy.Addr, "http://site.test/")
			curl.Env, curl.Dir, curl.SysProcAttr = []string{}, "/", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid}}
			out, err := curl.CombinedOutput()
			return string(out), err
		}
		const nobody = 65534
		out, err := fetch(nobody)
		w.mu.Lock()
		if err == nil || !strings.HasPrefix(out, "curl:") || len(w.dialled) > 0 {
			t.Errorf("%s: the other user got %q (%v), and the proxy dialled %q", method, out, err, w.dialled)
		}
		w.mu.Unlock()
		if out, err := fetch(0); err != nil || !strings.Contains(out, "Basic bWU6cHc=") {
			t.Errorf("%s: our own user got %q (%v)", method, out, err)
		}
	}
}

func TestListenerAdmitsOnlyItsUser(t *testing.T) {
	for uid, want := range map[int]int32{os.Geteuid(): 1, os.Geteuid() + 1: 0} {
		var served atomic.Int32
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { served.Add(1) }))
		server.Listener = userListener{server.Listener, uid}
		server.Start()
		t.Cleanup(server.Close)
		conn, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(conn, "GET / HTTP/1.0\r\n\r\n") // a refusal may come first
		_, _ = io.ReadAll(conn)
		conn.Close()
		if served.Load() != want {
			t.Errorf("a listener for user %d served %d requests, want %d", uid, served.Load(), want)
		}
	}
}
