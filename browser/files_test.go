package browser_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chaperone/agent/tool"
)

func (r *rig) attachment(name, filename, content string) {
	r.handle(name, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="`+filename+`"`)
		fmt.Fprint(w, content)
	})
}

// saved returns the content of a result's one file.
func (r *rig) saved(result tool.Result) string {
	r.Helper()
	if len(result.Files) != 1 || filepath.Dir(result.Files[0]) != web.files {
		r.Fatalf("the files are %q, want one in %s, after:\n%s", result.Files, web.files, result.Text)
	}
	r.has(result.Text, result.Files[0])
	data, err := os.ReadFile(result.Files[0])
	must(r, err)
	return string(data)
}

func TestDownloadsStayInTheFolderAndOverwriteNothing(t *testing.T) {
	r := newRig(t)
	r.attachment("one", "../../x", "first")
	r.attachment("two", "../../x", "second")
	r.open(`<a href=one>One</a> <a href=two target=_blank>Two</a> <a href=sent download=page.html>Named</a>`)
	first := r.click("One")
	equal(t, "the second", r.saved(r.click("Two")), "second")
	equal(t, "the third", r.saved(r.do("download", "url", r.url("two"))), "second")
	equal(t, "by navigating", r.saved(r.do("navigate", "url", r.url("two"))), "second")
	equal(t, "the first", r.saved(first), "first")
	r.has(r.saved(r.click("Named")), "Received")
}

func TestDownloadThatStartsLateIsReportedOnceComplete(t *testing.T) {
	r := newRig(t)
	r.attachment("report", "report.csv", "a,b")
	r.open(`<p>Preparing` + obedient)
	r.meanwhile(`setTimeout(() => location = 'report')`)
	var result tool.Result
	r.eventually("a result has the file", func() bool {
		result = r.do("wait", "duration", 0.05)
		return len(result.Files) > 0
	})
	equal(t, "the file", r.saved(result), "a,b")
}

func TestDownloadToolSavesWhatAPageWouldShowWithItsCookies(t *testing.T) {
	r := newRig(t)
	r.handle("data", func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		fmt.Fprint(w, req.Header.Get("Cookie")+strings.Repeat("\x00\xff", 1<<20))
	})
	r.handle("hop", func(w http.ResponseWriter, req *http.Request) { http.Redirect(w, req, "data", http.StatusFound) })
	r.open(`<script>document.cookie = 'who=ada'</script><a href=hop>Data</a><button onclick="setTimeout(() =>
		Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['made'])), download: 'made.txt'}).click(), 200)">Export</button>`)
	c := r.inspect("download", "ref", r.ref("Data"))
	equal(t, "the Target", [2]string{string(c.Effect), c.Destination}, [2]string{"open", r.url("hop")})
	result := c.approve()
	equal(t, "whether the file is whole", r.saved(result) == "who=ada"+strings.Repeat("\x00\xff", 1<<20), true)
	equal(t, "the extension", filepath.Ext(result.Files[0]), ".txt")
	equal(t, "the export", r.saved(r.do("download", "ref", r.ref("Export"))), "made")
	r.has(r.refused("download", "url", r.url("missing")), "status 404")
	equal(t, "the count of tabs", len(r.do("list_tabs").Tabs), 1)
}

func TestPageIsSavedAsPDFAndPNG(t *testing.T) {
	r := newRig(t)
	r.open(`<title>../Bill 1/2</title><h1>Bill</h1>`)
	pdf := r.saved(r.do("pdf"))
	equal(t, "the PDF's start", pdf[:5], "%PDF-")
	equal(t, "the PNG's start", r.saved(r.do("screenshot", "save", true))[:4], "\x89PNG")
	r.handle("bill", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, pdf) })
	r.has(r.do("navigate", "url", r.url("bill")).Text, "The page is a PDF")
}

func TestUploadsComeOnlyFromTheNamedFolders(t *testing.T) {
	r := newRig(t)
	dir, err := os.MkdirTemp(web.uploadFrom, "")
	must(t, err)
	inside, outside, link := filepath.Join(dir, "cv.txt"), filepath.Join(t.TempDir(), "private"), filepath.Join(dir, "link")
	must(t, errors.Join(os.WriteFile(inside, []byte("my cv"), 0o600), os.WriteFile(outside, nil, 0o600), os.Symlink(outside, link)))
	r.open(`<body>
		<input type=file id=plain aria-label=CV><input type=file id=hidden hidden><button onclick="document.all.hidden.click()">Attach</button>
		<script>document.body.onchange = ({target}) => target.files[0].text().then((text) => tell(target.id, text))</script>`)
	escaping, err := filepath.Rel(web.uploadFrom, outside)
	must(t, err)
	for _, path := range []string{outside, link, escaping, dir} {
		r.has(r.refused("file_upload", "ref", r.ref("CV"), "paths", []string{path}), "not a file in a folder")
	}
	r.has(r.click("Attach").Text, "It asks for a file", "browser_file_upload")

	c := r.inspect("file_upload", "ref", r.ref("CV"), "paths", []string{inside})
	equal(t, "Effect", c.Effect, tool.Upload)
	r.has(c.approve().Text, `value="cv.txt"`)
	r.awaitHeard("plain my cv")
	r.do("file_upload", "ref", r.ref("Attach"), "paths", []string{inside})
	r.awaitHeard("hidden my cv")

	c = r.inspect("file_upload", "ref", r.ref("CV"), "paths", []string{inside})
	must(t, errors.Join(os.Remove(inside), os.Symlink(outside, inside)))
	if _, err := c.act(); !errors.Is(err, tool.ErrChanged) {
		t.Errorf("a swapped file gave %v", err)
	}
}
