package browser_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestRefusedPageFromAServiceWorkerIsNotShown(t *testing.T) {
	r := newRig(t)
	r.handle("worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, `onactivate = () => clients.claim();
			onfetch = (e) => /forbidden|stored/.test(e.request.url) && e.respondWith(new Response('<h1>Kept ' + e.request.url.split('/').pop(), {headers: {'content-type': 'text/html'}}))`)
	})
	r.open(`<button onclick="location = 'forbidden'">Go</button>
		<button onclick="for (const src of ['forbidden', 'stored']) document.body.append(Object.assign(document.createElement('iframe'), {src}))">Embed</button>
		<script>navigator.serviceWorker.oncontrollerchange = () => tell('ready'); navigator.serviceWorker.register('worker.js')</script>`)
	r.awaitHeard("ready")
	text := r.click("Embed").Text
	r.eventually("the allowed frame is read", func() bool { text += r.do("read_page").Text; return strings.Contains(text, "Kept stored") })
	r.lacks(text, "Kept forbidden")
	left := r.click("Go")
	r.has(left.Text, "The guard refused", r.url("forbidden"))
	r.lacks(left.Text+r.do("get_page_text").Text, "Kept forbidden")
}
