package browser

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
	"unicode"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
	"chaperone/internal/toolarg"
)

var errNoFilesDir = errors.New("no folder is set for saved files; the user can set browser.files_dir")

// Names that mean a device on Windows, whatever follows the first dot.
var deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

// safeName turns a page's suggestion into the name of a plain, visible file.
func safeName(suggested string) (stem, extension string) {
	name := strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || strings.ContainsRune(`<>:"|?*`, r) {
			return '_'
		}
		return r
	}, suggested[strings.LastIndexAny(suggested, `/\`)+1:])
	name = cmp.Or(strings.TrimRight(strings.TrimLeft(name, "._- "), ". "), "download")
	if deviceName.MatchString(name) {
		name = "file-" + name
	}
	if extension = filepath.Ext(name); len(extension) > 16 {
		extension = ""
	}
	stem = strings.TrimSuffix(name, extension)
	return strings.ToValidUTF8(stem[:min(len(stem), 100)], ""), extension
}

// save writes a new file in FilesDir. It overwrites nothing, and follows no link.
func (s *Set) save(suggested string, content io.Reader) (string, error) {
	if s.options.FilesDir == "" {
		return "", errNoFilesDir
	}
	dir, err := filepath.Abs(s.options.FilesDir)
	if err = cmp.Or(err, os.MkdirAll(dir, 0o700)); err != nil {
		return "", err
	}
	stem, extension := safeName(s.secrets.hide(suggested))
	for n, path := 2, filepath.Join(dir, stem+extension); ; n++ {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			path = filepath.Join(dir, fmt.Sprintf("%s (%d)%s", stem, n, extension))
			continue
		} else if err != nil {
			return "", err
		}
		_, err = io.Copy(file, content)
		if err = errors.Join(err, file.Close()); err != nil {
			return "", errors.Join(err, os.Remove(path))
		}
		markAsDownload(path)
		return path, nil
	}
}

// keep moves a finished download to FilesDir.
func (s *Set) keep(download page.Download) (string, error) {
	defer os.Remove(download.Path)
	file, err := os.Open(download.Path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return s.save(download.Name, file)
}

// saved ends a sentence with the path of a new file.
func (r *report) saved(sentence, path string) {
	r.result.Files, r.result.Untrusted = append(r.result.Files, path), true
	r.say(sentence + " " + path)
}

// allowDownloads renews what pages may save by themselves. A call that only looks renews nothing.
func (p *plan) allowDownloads() {
	switch {
	case p.lookOnly:
	case p.target.Effect == tool.Open || p.target.Effect == tool.Revisit:
		p.browser.AllowDownloads(page.DownloadsOnOpening)
	default:
		p.browser.AllowDownloads(page.DownloadsOnInput)
	}
}

// tellDownloads waits for a download that has just begun, but not again in every later call.
func (r *report) tellDownloads(ctx context.Context) {
	var limit time.Duration
	if deadline, ok := ctx.Deadline(); ok && r.watch != "" && (!r.memory.downloading || r.name == "wait") {
		limit = min(r.silenceLimit(), time.Until(deadline)/2)
	}
	r.memory.downloading = false
	for _, download := range r.browser.TakeDownloads(ctx, limit) {
		if download.Unwatched {
			if download.Path != "" {
				_, _ = r.keep(download) // the agent may hear nothing of it
			}
			continue
		}
		name := r.quote(download.Name)
		r.result.Untrusted = true
		switch {
		case download.Canceled:
			r.say("The download of " + name + " failed, or was too large.")
		case !download.Done:
			r.memory.downloading = true
			r.say("The download of " + name + " has not finished: " + progress(download) + "; use " + prefix + "wait to hear how it ends.")
		case download.Path == "":
			r.say("Downloaded " + name + " to the user's own downloads folder.")
		default:
			if path, err := r.keep(download); err != nil {
				r.say("The download of " + name + " could not be saved: " + err.Error() + ".")
			} else {
				r.saved("Downloaded", path)
			}
		}
	}
	if n := r.browser.TakeRefusedDownloads(); n > 0 {
		r.say("A page began more downloads than it may, so " + toolarg.Count(n, "was", "were") +
			" refused. If the task needs those files, get each with " + prefix + "download.")
	}
}

func progress(d page.Download) string {
	if d.Size < d.Received || d.Size == 0 { // a compressed file may declare less
		return fmt.Sprintf("%.1f MB so far", float64(d.Received)/1e6)
	}
	return fmt.Sprintf("%.1f of %.1f MB so far", float64(d.Received)/1e6, float64(d.Size)/1e6)
}

// pageName is what a file made of the page is called.
func (p *plan) pageName(extension string) string {
	info := p.tab.Info()
	return strings.NewReplacer("/", " ", `\`, " ").Replace(cmp.Or(p.secrets.hide(info.Title), tool.SiteOf(info.URL), "page")) + extension
}

func (p *plan) savePNG(ctx context.Context, out *report) error {
	data, err := p.tab.PNG(ctx)
	if err != nil {
		return err
	}
	path, err := out.save(p.pageName(".png"), bytes.NewReader(data))
	out.saved("Saved it as", path)
	return err
}

func (p *plan) measurePDF(ctx context.Context) error {
	if p.options.FilesDir == "" {
		return errNoFilesDir
	}
	p.target.Action = "Save the page as a PDF"
	return p.samePage(ctx)
}

func (p *plan) doPDF(ctx context.Context, out *report) error {
	printed, err := p.tab.PDF(ctx)
	if err != nil {
		return err
	}
	printed.Name = p.pageName(".pdf")
	path, err := out.keep(printed)
	out.saved("Saved the page as", path)
	return err
}
