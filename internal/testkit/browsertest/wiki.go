package browsertest

import (
	"crypto/sha1"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"chaperone/internal/testkit/xtest"
)

// A Wiki is Debian's DokuWiki, open to all, with settings and pages of its own.
type Wiki struct {
	Host string
	t    testing.TB
	dir  string
}

const wikiSettings = "<?php $conf['savedir'] = __DIR__; $conf['updatecheck'] = 0; $conf['dnslookups'] = 0; $conf['locktime'] = 0; "

// StartWiki serves one on loopback until the test ends.
func StartWiki(t testing.TB) *Wiki {
	t.Helper()
	w := &Wiki{t: t, dir: t.TempDir()}
	for _, name := range []string{"attic", "cache", "index", "locks", "log", "media", "media_attic", "media_meta", "meta", "pages", "tmp"} {
		xtest.Must(t, os.Mkdir(filepath.Join(w.dir, name), 0o700))
	}
	w.write("local.php", wikiSettings+"$conf['useacl'] = 0;")
	w.Host = servePHP(t, w.dir, "/usr/share/dokuwiki", "define('DOKU_CONF', __DIR__ . '/');")
	return w
}

func (w *Wiki) write(name, text string) { write(w.t, w.dir, name, text) }

// RequireSignIn leaves all but reading to one user.
func (w *Wiki) RequireSignIn(user, password string) {
	w.write("local.php", wikiSettings+"$conf['useacl'] = 1; $conf['disableactions'] = 'register';")
	w.write("acl.auth.php", "* @ALL 1\n* @user 16\n")
	w.write("users.auth.php", fmt.Sprintf("%s:%x:Ada:ada@wiki.test:user\n", user, sha1.Sum([]byte(password))))
}

// Files returns the text of each page and uploaded file, by its path.
func (w *Wiki) Files() map[string]string {
	files := map[string]string{}
	for _, folder := range []string{"pages", "media"} {
		names, err := fs.Glob(os.DirFS(w.dir), folder+"/*.*")
		xtest.Must(w.t, err)
		for _, name := range names {
			text, err := os.ReadFile(filepath.Join(w.dir, name))
			xtest.Must(w.t, err)
			files[name] = string(text)
		}
	}
	return files
}

// URL returns the address of a page. More of the query may follow its name.
func (w *Wiki) URL(page string) string { return "http://" + w.Host + "/doku.php?id=" + page }

// SetPage writes a page's source.
func (w *Wiki) SetPage(name, text string) { w.write("pages/"+name+".txt", text) }

// Page returns a page's source, or "" if there is no such page.
func (w *Wiki) Page(name string) string {
	text, _ := os.ReadFile(filepath.Join(w.dir, "pages", name+".txt"))
	return string(text)
}

// RemovePage deletes a page's source, if there is one.
func (w *Wiki) RemovePage(name string) { _ = os.Remove(filepath.Join(w.dir, "pages", name+".txt")) }

// RenameSave gives the editor's button Save another name.
func (w *Wiki) RenameSave(name string) {
	xtest.Must(w.t, os.MkdirAll(filepath.Join(w.dir, "lang", "en"), 0o700))
	w.write("lang/en/lang.php", "<?php $lang['btn_save'] = '"+name+"';")
}
