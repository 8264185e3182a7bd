package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
)

func (s *Set) enabled(name string) bool { return slices.Contains(s.options.Enable, name) }

// An upload is a file as it was when the user was asked.
type upload struct {
	path string
	info os.FileInfo
}

// uploadable resolves a path, and admits only a plain file in UploadDirs. Its
// error does not tell whether a file elsewhere exists.
func (s *Set) uploadable(path string) (upload, error) {
	resolve := func(path string) (string, error) {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return "", err
		}
		return filepath.EvalSymlinks(absolute)
	}
	for _, dir := range s.options.UploadDirs {
		candidate := path
		if !filepath.IsAbs(path) {
			candidate = filepath.Join(dir, path)
		}
		folder, dirErr := resolve(dir)
		file, fileErr := resolve(candidate)
		if dirErr != nil || fileErr != nil {
			continue
		}
		inner, err := filepath.Rel(folder, file)
		if err != nil || !filepath.IsLocal(inner) {
			continue
		}
		if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
			return upload{file, info}, nil
		}
	}
	return upload{}, fmt.Errorf("%s is not a file in a folder that uploads may come from; those are %s. Leave out paths to have the user choose one",
		quoteAsIs(path), strings.Join(s.options.UploadDirs, ", "))
}

// picked is uploadable for a file that the user has chosen, wherever it is.
func picked(path string) (upload, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || !filepath.IsAbs(path) {
		return upload{}, errors.New("what was chosen is not a file")
	}
	return upload{path, info}, nil
}

func (p *plan) measureUpload(ctx context.Context) error {
	wanted, uploadable := p.Paths, p.uploadable
	if p.picked != nil {
		wanted, uploadable = p.picked, picked
	} else if !p.enabled("file_upload") || len(p.options.UploadDirs) == 0 {
		wanted = nil
	}
	var paths, names []string
	for _, path := range wanted {
		file, err := uploadable(path)
		if err != nil {
			return err
		}
		paths, names = append(paths, file.path), append(names, filepath.Base(file.path))
		p.checks = append(p.checks, func(context.Context) error {
			now, err := uploadable(path)
			if err != nil || now.path != file.path || !os.SameFile(now.info, file.info) || !now.info.ModTime().Equal(file.info.ModTime()) {
				return changed("the file " + quoteAsIs(filepath.Base(path)) + " is different")
			}
			return nil
		})
	}
	field, err := p.field(ctx)
	if err != nil {
		return err
	}
	if p.formField, p.files = field, paths; field.Facts.Kind == page.FileField {
		// Most file inputs are hidden behind something prettier, so nothing need reach one.
		if field, err = field.Element.Aim(ctx); err != nil {
			return err
		}
		if len(paths) > 1 && !field.Facts.Multiple {
			return fmt.Errorf("%s takes one file; give one path", p.label(field.Facts))
		}
		p.setElement(field, field.Element.Describe, "the field has been replaced")
	} else {
		at, err := p.placeOn(ctx, field.Element)
		if err != nil {
			return err
		}
		p.aimAt(at, tool.Click)
	}
	p.what = quoteAsIs(strings.Join(names, ", "))
	p.target.Action = "Upload " + p.what + " with " + p.label(p.spot.Facts)
	p.target.Effect, p.target.Text, p.watch = tool.Upload, strings.Join(paths, "\n"), page.Quick
	if p.target.NeedsFile = paths == nil; p.target.NeedsFile {
		p.target.Action, p.target.Text = "Upload a file that you choose with "+p.label(p.spot.Facts), strings.Join(p.Paths, "\n")
	}
	return nil
}

func (p *plan) doUpload(ctx context.Context, out *report) (err error) {
	if p.target.NeedsFile {
		return errors.New("no file was chosen; the user picks one in Chaperone's window or terminal, or names a folder in browser.upload_dirs and adds file_upload to browser.enable")
	}
	out.say("Gave " + p.what + " to " + p.cited(*p.spot) + ".")
	if p.formField.Facts.Kind == page.FileField {
		err = p.spot.Element.SetFiles(ctx, p.files)
	} else if err = p.clickOn(ctx, *p.spot, page.Left, 1, nil); err == nil {
		err = p.tab.ChooseFiles(ctx, p.files)
	}
	return unlessAnswered(err)
}
