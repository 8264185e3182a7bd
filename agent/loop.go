package agent

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"chaperone/agent/model"
	"chaperone/agent/tool"
)

// maxIdleReplies bounds replies in a row that neither call a tool nor finish,
// which the step limit would never see.
const maxIdleReplies = 5

// converse lets the model work on the task until it answers.
func (r *Run) converse() error {
	talk := &r.outcome.Conversation
	if talk.System == "" {
		talk.System = systemPrompt(time.Now(), r.cfg.Tools, r.cfg.Secrets, r.scrub(r.cfg.Instructions))
	}
	talk.Messages = append(slices.Clone(talk.Messages), model.Message{Role: model.User, Text: r.scrub(r.cfg.Task)})
	defer r.passOnNews(talk) // for a follow-up

	allowance, idle, sent := r.cfg.MaxCost, 0, 0
	for idle < maxIdleReplies {
		var err error
		if allowance, err = r.checkCost(allowance); err != nil {
			return err
		}
		if err := r.proceed(r.ctx); err != nil {
			return err
		}
		r.mu.Lock()
		stretch := r.stretch
		r.mu.Unlock()
		r.passOnNews(talk)
		reply, err := r.nextReply(*talk, talk.Messages[sent:])
		if err != nil {
			return err
		}
		sent = len(talk.Messages)
		switch reply.Stop {
		case model.Refused:
			return fmt.Errorf("the model refused to go on: %s", cmp.Or(reply.Explanation, "it gave no reason; try wording the task differently"))
		case model.ContextFull:
			return errors.New("the conversation has grown too long for the model; start a new task")
		}
		talk.Messages = append(talk.Messages, reply.Message)

		idle++
		switch {
		case len(reply.Message.Calls) > 0:
			idle = 0
			results, err := r.submit(r.ctx, stretch, reply.Message.Text, callsOf(reply)).Wait()
			talk.Messages = append(talk.Messages, model.Message{Role: model.User, Results: results})
			if err != nil && !errors.Is(err, errTakenOver) {
				return err
			}
		case reply.Stop == model.CutOff:
			talk.Messages = append(talk.Messages, model.Message{Role: model.User, Text: "Your reply was cut off by the output limit. Go on, more briefly."})
		case reply.Stop == model.Unfinished:
		case r.mayFinish():
			r.outcome.Answer = r.scrub(reply.Message.Text)
			return nil
		default:
			idle = 0
		}
	}
	return fmt.Errorf("the model replied %d times without finishing or acting; try a smaller task", maxIdleReplies)
}

// callsOf returns a reply's calls. None of them runs if they may be incomplete.
func callsOf(reply model.Reply) []tool.Call {
	calls := slices.Clone(reply.Message.Calls)
	for i := range calls {
		if reply.Stop != model.ToolUse {
			calls[i].Fault = "the reply was cut off before its calls were complete; send them again, in smaller pieces"
		}
	}
	return calls
}

// nextReply asks the model, and offers to retry for as long as it fails.
func (r *Run) nextReply(talk Conversation, unsent []model.Message) (model.Reply, error) {
	if err := r.proceed(r.ctx); err != nil {
		return model.Reply{}, err
	}
	if err := r.recordSent(r.cfg.Model.Info().Recipient, unsent...); err != nil {
		return model.Reply{}, err
	}
	for {
		reply, err := r.respond(talk)
		failure, retryable := errors.AsType[*model.Error](err)
		if !retryable {
			return reply, err
		}
		_ = r.record(Entry{Kind: EntryNote, By: "model", Text: failure.Error()}) // a failure stops the run
		answer, err := r.ask(r.ctx, Request{Kind: AskRetry, Failure: failure})
		if err != nil {
			return model.Reply{}, err
		}
		_ = r.record(answerEntry(AskRetry, answer))
		if answer.Choice != Yes {
			return model.Reply{}, failure
		}
		if err := r.proceed(r.ctx); err != nil {
			return model.Reply{}, err
		}
	}
}

func (r *Run) respond(talk Conversation) (model.Reply, error) {
	r.update(func() { r.status.Thinking = true })
	reply, err := guarded(func() (model.Reply, error) {
		return r.cfg.Model.Respond(r.ctx, model.Request{
			System:   talk.System,
			Tools:    r.specs,
			Messages: talk.Messages,
			OnText:   func(piece string) { r.emit(Event{Piece: piece}) },
		})
	})
	var cost float64
	if r.cfg.Cost != nil {
		cost = r.cfg.Cost(reply.Usage)
	}
	r.update(func() {
		sum := &r.status.Usage
		sum.Input, sum.Output = sum.Input+reply.Usage.Input, sum.Output+reply.Usage.Output
		sum.CacheWrite, sum.CacheRead = sum.CacheWrite+reply.Usage.CacheWrite, sum.CacheRead+reply.Usage.CacheRead
		r.status.Thinking, r.status.Cost = false, r.status.Cost+cost
	})
	if err = cmp.Or(causeOf(r.ctx), err); err != nil {
		return model.Reply{}, err
	}
	reply.Message.Role = model.Assistant
	return reply, r.record(Entry{Kind: EntryReply, Text: reply.Message.Text, Thinking: reply.Message.Thinking, Usage: &reply.Usage})
}

// recordSent notes who is about to receive the frames in the messages, if anyone is.
func (r *Run) recordSent(to string, messages ...model.Message) error {
	var frames []*tool.Frame
	for _, message := range messages {
		for _, result := range message.Results {
			if result.Frame != nil {
				frames = append(frames, result.Frame)
			}
		}
	}
	if len(frames) == 0 || to == "" {
		return nil
	}
	return r.record(Entry{Kind: EntrySent, Frames: frames, To: to})
}
