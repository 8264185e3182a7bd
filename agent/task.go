package agent

import (
	"slices"
	"strings"

	"chaperone/agent/model"
	"chaperone/agent/tool"
)

// byProgram stands in the record for the code that embeds the agent.
const byProgram = "program"

// Config returns what the run was started with.
func (r *Run) Config() Config {
	cfg := r.cfg
	cfg.Tools = slices.DeleteFunc(slices.Clone(cfg.Tools), func(set tool.Set) bool { return set == askUserSet{} })
	cfg.Hooks = slices.Clone(cfg.Hooks)
	return cfg
}

// Task returns what the model is working on: Config.Task, or a queued one.
func (r *Run) Task() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.tasks[0]
}

// Queue adds a task, which the model is given once it has answered those before
// it. The run's answer is that to its last task. Queue reports false if the run
// has no model or is ending.
func (r *Run) Queue(task string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if strings.TrimSpace(task) == "" || r.cfg.Model == nil || r.finishing || r.ctx.Err() != nil {
		return false
	}
	r.tasks = append(r.tasks, task)
	return true
}

// nextTask starts a queued task, unless the model has more to hear of this one.
func (r *Run) nextTask(conversation *Conversation) {
	r.mu.Lock()
	due := len(r.tasks) > 1 && !r.hasUnread()
	if due {
		r.tasks = r.tasks[1:]
	}
	r.mu.Unlock()
	if due {
		_ = r.record(Entry{Kind: EntryInstruction, By: byProgram, Text: r.Task()}) // a failure stops the run
		r.setTask(conversation)
	}
}

func (r *Run) setTask(conversation *Conversation) {
	task := r.scrub(r.Task())
	r.essentials.keep("The user's task: " + task)
	conversation.Messages = append(slices.Clone(conversation.Messages), model.Message{Role: model.User, Text: task})
}
