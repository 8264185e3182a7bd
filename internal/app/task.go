package app

import (
	"errors"
	"os"
	"strings"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/internal/config"
	"chaperone/internal/demo"
	"chaperone/internal/history"
)

// A SavedTask is one that is to be run, with the values for this run.
type SavedTask struct {
	Name string
	config.Task
}

// Tasks returns the saved tasks.
func Tasks() (config.Tasks, error) {
	home, err := config.FindHome()
	if err != nil {
		return "", &UsageError{err}
	}
	return config.Tasks(home.Tasks), nil
}

// SaveTask keeps a run as a task, and returns its file.
func SaveTask(run *history.Run, name string) (string, error) {
	tasks, err := Tasks()
	if err != nil {
		return "", err
	}
	task, err := run.AsTask()
	if strings.HasSuffix(run.Agent, demo.Name) {
		err = errors.New("the demo's shop and window last for one run only, so save a task of your own instead")
	} else if err == nil {
		err = tasks.Add(name, task)
	}
	if err != nil {
		return "", &UsageError{err}
	}
	return tasks.Path(strings.TrimSpace(name)), nil
}

func findTask(name string) (tasks config.Tasks, found string, err error) {
	if tasks, err = Tasks(); err == nil {
		found, err = tasks.Find(name)
	}
	return tasks, found, err
}

// LoadTask reads a task, and gives it values of the form KEY=VALUE.
func LoadTask(name string, values []string) (saved SavedTask, _ error) {
	tasks, name, err := findTask(name)
	if saved.Name = name; err == nil {
		saved.Task, err = tasks.Load(name)
	}
	if err == nil {
		saved.Task, err = saved.With(values)
	}
	if err != nil {
		return saved, &UsageError{err}
	}
	return saved, nil
}

// DeleteTask removes a task's file.
func DeleteTask(name string) error {
	tasks, name, err := findTask(name)
	if err != nil {
		return &UsageError{err}
	}
	return os.Remove(tasks.Path(name))
}

// Options returns those that run the task.
func (t SavedTask) Options(opts Options) Options {
	opts.Browser, opts.Desktop, opts.Saved = t.InBrowser(), t.Desktop, &t
	return opts
}

// A taskProgress is how far a session's saved task has come.
type taskProgress struct {
	play *history.TaskPlay
	// repairs are those of earlier runs that have not been kept yet, by the index of their step.
	repairs map[int]config.TaskStep
}

// A TaskEnd is what the user can do once a run of a saved task has ended.
type TaskEnd struct {
	// Misfit says that a step was not done, and CanPoint that it goes by an element.
	Misfit, CanPoint bool
	// Repaired says that there is a repair to keep.
	Repaired bool
}

// TaskEnd may be called between runs.
func (s *Session) TaskEnd() (end TaskEnd) {
	if p := &s.progress; p.play != nil {
		if p.play.Repaired != nil {
			p.repairs[p.play.From], p.play.Repaired = *p.play.Repaired, nil
		}
		if end.Misfit = p.play.Failed > 0; end.Misfit {
			step := s.Options.Saved.Steps[p.play.Failed-1]
			end.CanPoint = step.Find != nil && step.FindStart == nil
		}
	}
	end.Repaired = len(s.progress.repairs) > 0
	return end
}

// KeepRepairs writes them into the task's file, the last first, so that no line moves before its turn.
func (s *Session) KeepRepairs() error {
	saved := s.Options.Saved
	for i := len(saved.Steps) - 1; i >= 0; i-- {
		if step, ok := s.progress.repairs[i]; ok {
			if err := config.Tasks(s.home.Tasks).ReplaceStep(saved.Name, saved.Steps[i], step); err != nil {
				return err
			}
			delete(s.progress.repairs, i)
		}
	}
	return nil
}

// resumeTask returns the task of a run that plays the saved one, or goes on from the step that failed.
func (s *Session) resumeTask(task Task) (_ Task, err error) {
	saved, p, from := s.Options.Saved, &s.progress, 0
	if task.Repair == "" {
		*p = taskProgress{repairs: map[int]config.TaskStep{}}
	} else {
		from = p.play.Failed - 1
	}
	if s.conversation = (agent.Conversation{}); task.Repair != history.ByModel {
		p.play = history.PlayTask(saved.Name, saved.Task, from, task.Repair)
		s.model = p.play
		return task, nil
	}
	provider, err := s.app.newProvider(s.Settings().Model)
	if err == nil {
		s.model, p.play, task.Text = provider, nil, history.Rest(saved.Task, from)
	}
	return task, err
}

// prepareTask has a run check the saved task's steps. No grant answers for the user's pointing.
func (s *Session) prepareTask(cfg *agent.Config) error {
	tools := []tool.Spec{agent.AskUserSpec()}
	for _, set := range cfg.Tools {
		tools = append(tools, set.Specs()...)
	}
	if err := s.Options.Saved.Check(tools); err != nil {
		return &UsageError{err}
	}
	play, standing := s.progress.play, cfg.Standing
	cfg.Hooks, cfg.MaxSteps = append(cfg.Hooks, play.Hook()), play.Length()
	cfg.Standing = func(request agent.Request) (agent.Answer, bool) {
		if request.Kind == agent.AskCalls && play.MustAsk(request.Steps[0]) {
			return agent.Answer{}, false
		}
		return standing(request)
	}
	return nil
}
