package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"chaperone/agent/tool"
	"chaperone/internal/store"
	"chaperone/internal/textfile"
)

// Tasks is the folder of the saved tasks, each in a file of its name.
type Tasks string

// A task is saved with the first ending. People write the other too.
const taskEnding, otherEnding = ".yaml", ".yml"

var (
	taskName    = regexp.MustCompile(`^[\pL\pN]([\pL\pM\pN _.,'()-]{0,62}[\pL\pM\pN)])?$`)
	browserTool = regexp.MustCompile(`^(browser|fetch_webpage)_\w+$`)
	desktopTool = regexp.MustCompile(`^computer_\w+$`)
	valueUse    = regexp.MustCompile(`\$\$\{|\$\{([^}]*)\}`)
)

// Path returns the file of a task.
func (dir Tasks) Path(name string) string {
	stem := filepath.Join(string(dir), name)
	if _, err := os.Lstat(stem + taskEnding); err != nil {
		if _, err := os.Lstat(stem + otherEnding); err == nil {
			return stem + otherEnding
		}
	}
	return stem + taskEnding
}

// Names lists the tasks.
func (dir Tasks) Names() (names []string, _ error) {
	files, err := os.ReadDir(string(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), filepath.Ext(file.Name()))
		if filepath.Base(dir.Path(name)) == file.Name() && !strings.HasPrefix(file.Name(), ".") {
			names = append(names, name)
		}
	}
	return names, nil
}

// Find returns the name of the task that the user means, in any case.
func (dir Tasks) Find(name string) (string, error) {
	names, err := dir.Names()
	name = strings.TrimSpace(name)
	switch i := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(name, other) }); {
	case err != nil || slices.Contains(names, name):
		return name, err
	case i >= 0:
		return names[i], nil
	}
	return "", fmt.Errorf("there is no task %.64q; `chaperone tasks list` shows them", name)
}

// Add saves a new task.
func (dir Tasks) Add(name string, task Task) error {
	if name = strings.TrimSpace(name); !taskName.MatchString(name) {
		return fmt.Errorf("a task's name has up to 64 letters, digits, spaces and dashes, unlike %.80q", name)
	} else if _, err := readTask(task.String()); err != nil {
		return fmt.Errorf("this run cannot be a task: %w", err)
	} else if had, err := dir.Find(name); err == nil {
		return fmt.Errorf("there is a task %q already; choose another name, or delete that one", had)
	}
	return dir.rewrite(name, func() ([]byte, error) { return []byte(task.String()), nil })
}

func (dir Tasks) rewrite(name string, produce func() ([]byte, error)) error {
	defer os.Remove(dir.Path(name) + ".lock") // People open this folder.
	return store.Rewrite(dir.Path(name), produce)
}

// Load reads a task. A mistake in it is a [textfile.Error].
func (dir Tasks) Load(name string) (task Task, err error) {
	err = textfile.Parse(dir.Path(name), maxMegabytes, func(text string) (err error) {
		task, err = readTask(text)
		return err
	})
	return task, err
}

// ReplaceStep puts a step in the place of one that was loaded. The file's other lines and its comments stay.
func (dir Tasks) ReplaceStep(name string, old, step TaskStep) error {
	return dir.rewrite(name, func() (changed []byte, _ error) {
		err := textfile.Parse(dir.Path(name), maxMegabytes, func(text string) error {
			task, err := readTask(text)
			if err != nil {
				return err
			} else if !slices.ContainsFunc(task.Steps, func(s TaskStep) bool { return s.line == old.line && s.lines("") == old.lines("") }) {
				return mistakeAt(old.line, "this step was edited during the run, so it is left as it is")
			}
			lines := strings.SplitAfter(plainLayout(text), "\n")
			indent, _, _ := strings.Cut(lines[old.line-1], "-")
			rest, comments := lines[old.line:], ""
			for ; len(rest) > 0 && (strings.HasPrefix(rest[0], indent+" ") || strings.TrimSpace(rest[0]) == ""); rest = rest[1:] {
				if line := strings.TrimSpace(rest[0]); line == "" || line[0] == '#' {
					comments += rest[0]
				}
			}
			text = strings.Join(lines[:old.line-1], "") + step.lines(indent) + comments + strings.Join(rest, "")
			if again, err := readTask(text); err != nil || len(again.Steps) != len(task.Steps) {
				return mistakeAt(old.line, "this step can be replaced only if it has lines of its own, after a dash")
			}
			changed = []byte(text)
			return nil
		})
		return changed, err
	})
}

func readTask(text string) (t Task, _ error) {
	root, err := parseYAML(text)
	if err != nil {
		return t, err
	}
	// A later format may have other keys, so this one is read first.
	if i := slices.IndexFunc(root.children, func(n node) bool { return strings.EqualFold(n.key, "format") }); i < 0 {
		return t, mistakeAt(1, `this is no task: it lacks the line "format: %s"`, taskFormat)
	} else if n := root.children[i]; strings.TrimSpace(n.text) != taskFormat {
		return t, n.mistake("is not %s; a newer Chaperone may open this task", taskFormat)
	}
	var desktop string
	err = field{foreign: true, fields: []field{
		{key: "format", set: func(node) error { return nil }},
		value("goal", &t.Goal, verbatim),
		single("desktop", &desktop, oneOf(string(tool.Host), string(tool.Virtual))),
		value("sites", &t.Sites, listOf(exact)),
		value("apps", &t.Apps, listOf(exact)),
		value("values", &t.Values, taskValues),
		value("steps", &t.Steps, listOf(taskStep)),
	}}.read(root)
	if t.Desktop = tool.Surface(desktop); err == nil && (t.Goal == "" || len(t.Steps) == 0) {
		err = mistakeAt(1, "a task needs a goal and steps")
	}
	for _, step := range t.Steps {
		if err == nil {
			err = t.check(step)
		}
	}
	return t, err
}

func (t Task) check(step TaskStep) (err error) {
	switch onDesktop := desktopTool.MatchString(step.Tool); {
	case onDesktop && t.Desktop == "":
		return mistakeAt(step.line, `this step needs a desktop; add the line "desktop: host" or "desktop: virtual"`)
	case !onDesktop && !browserTool.MatchString(step.Tool) && step.Tool != "ask_user":
		return mistakeAt(step.line, "this step needs a tool of the browser or the desktop, such as browser_left_click, and has %.40q", step.Tool)
	}
	step.Changed(func(text string) string {
		for _, use := range valueUse.FindAllStringSubmatch(text, -1) {
			if use[0] != "$${" && !slices.Contains(t.keys(), use[1]) {
				err = mistakeAt(step.line, "this step uses %.60s, which is none of the values; add it there, or write $${ for a plain ${", use[0])
			}
		}
		return text
	})
	return err
}

// exact keeps curly quotes that are part of the text, as they are inside straight ones.
func exact(n node) (string, error) {
	if n.quoted {
		return n.text, nil
	}
	return literal(n)
}

func listOf[T any](read func(node) (T, error)) func(node) ([]T, error) {
	return func(n node) (list []T, _ error) {
		for _, item := range n.items() {
			v, err := read(item)
			if err != nil {
				return nil, err
			}
			list = append(list, v)
		}
		return list, nil
	}
}

func taskValues(n node) (values []TaskValue, _ error) {
	texts, err := named(exact)(n)
	for _, child := range n.children {
		if err == nil && strings.ContainsAny(child.key, "={}") {
			err = child.mistake("has =, { or } in its key; choose another")
		}
		values = append(values, TaskValue{child.key, texts[child.key]})
	}
	return values, err
}

func taskStep(n node) (TaskStep, error) {
	step := TaskStep{line: n.line}
	if len(n.children) > 0 {
		step.line = n.children[0].line
	}
	section := func(key string, open func() []textField) field {
		return field{key: key, set: func(n node) error {
			var fields []field
			for _, f := range open() {
				fields = append(fields, value(f.key, f.text, exact))
			}
			return field{foreign: true, fields: fields}.read(n)
		}}
	}
	locator := func(key string, into **tool.Locator) field {
		return section(key, func() []textField { *into = new(tool.Locator); return locatorFields(*into) })
	}
	err := field{foreign: true, fields: []field{
		value("do", &step.Do, verbatim),
		value("tool", &step.Tool, text),
		locator("find", &step.Find), locator("find_start", &step.FindStart),
		value("args", &step.Args, named(func(n node) ([]string, error) {
			if n.kind == sequence {
				return listOf(exact)(n)
			}
			s, err := exact(n)
			return []string{s}, err
		})),
		section("expect", func() []textField { step.Expect = new(Expectation); return step.Expect.fields() }),
	}}.read(n)
	return step, err
}
