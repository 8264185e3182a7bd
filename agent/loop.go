package agent

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"chaperone/agent/model"
	"chaperone/agent/tool"
)

// maxIdleReplies bounds replies in a row that neither call a tool nor finish,
// which the step limit would never see.
const maxIdleReplies = 5

const noProgressHint = "Your last turns repeated earlier ones and changed nothing. Try another way, or stop and say what you need."

// A modelLoop is the run's side of the conversation with its model.
type modelLoop struct {
	run          *Run
	conversation *Conversation
	specs        []tool.Spec
	budget       contextBudget
	// sent counts the messages whose frames the record has as sent.
	sent int
	// notes are the model's, from the last restart.
	notes string
	// overflows counts the requests that were too large since results last got through.
	overflows int
}

// runModel lets the model work on the task until it answers.
func (r *Run) runModel() (err error) {
	conversation := &r.outcome.Conversation
	l := &modelLoop{run: r, conversation: conversation, specs: r.specs}
	if err := r.examineModel(); err != nil {
		return err
	}
	if conversation.System == "" {
		conversation.System = systemPrompt(time.Now(), r.cfg.Tools, r.Secrets(), r.scrub(r.cfg.Instructions), textOnly(r.cfg.Model))
	}
	if textOnly(r.cfg.Model) {
		l.specs = withoutPictures(r.specs)
	}
	if l.budget, err = budgetOf(r.cfg.Model, conversation.System, l.specs); err != nil {
		return err
	}
	r.essentials.kept = slices.Clone(conversation.Kept)
	r.setTask(conversation)
	defer func() { // for a follow-up
		r.passOnUnread(conversation)
		conversation.Kept, _ = r.essentials.read()
	}()
	return l.runTurns()
}

func (l *modelLoop) runTurns() error {
	r, conversation := l.run, l.conversation
	allowance, idle := r.cfg.MaxCost, 0
	for idle < maxIdleReplies {
		var err error
		if allowance, err = r.checkCost(allowance); err != nil {
			return err
		}
		repeats, err := r.checkProgress()
		if err == nil && l.canRestart() && l.budget.full(conversation.Messages) {
			err = l.restart(false)
		}
		if err != nil {
			return err
		}
		if err := r.proceed(r.ctx); err != nil {
			return err
		}
		if repeats {
			conversation.Messages = append(conversation.Messages, model.Message{Role: model.User, Text: noProgressHint})
		}
		r.mu.Lock()
		untilTakeOver := r.untilTakeOver
		r.mu.Unlock()
		r.passOnUnread(conversation)
		reply, err := l.askModel(conversation.Messages, EntryReply)
		switch {
		case tooLarge(reply, err) && l.canRestart():
			l.overflows++
			l.budget.shrink(conversation.Messages)
			if err := l.restart(true); err != nil {
				return err
			}
			continue
		case err != nil:
			return err
		case reply.Stop == model.Refused:
			return fmt.Errorf("the model refused to go on: %s", cmp.Or(reply.Explanation, "it gave no reason; try wording the task differently"))
		case reply.Stop == model.ContextFull:
			return errors.New("the conversation has grown too long for the model; start a new task")
		}
		if len(conversation.Messages[len(conversation.Messages)-1].Results) > 0 {
			l.overflows = 0
		}
		conversation.Messages = append(conversation.Messages, reply.Message)
		l.budget.measure(conversation.Messages, reply.Usage)

		idle++
		r.awaitWrites(r.ctx)
		switch {
		case len(reply.Message.Calls) > 0:
			idle = 0
			from := origin{said: saidIn(reply.Message), output: reply.Message.Text, thinking: reply.Message.Thinking}
			results, err := r.submit(r.ctx, untilTakeOver, from, r.callsOf(reply)).Wait()
			conversation.Messages = append(conversation.Messages, model.Message{Role: model.User, Results: l.budget.fit(results)})
			if err != nil && !errors.Is(err, errTakenOver) {
				return err
			}
		case reply.Stop == model.CutOff:
			conversation.Messages = append(conversation.Messages, model.Message{Role: model.User, Text: "Your reply was cut off by the output limit. Go on, more briefly."})
		case reply.Stop == model.Unfinished:
		case r.mayFinish():
			r.outcome.Answer = r.scrub(reply.Message.Text)
			return nil
		default:
			idle = 0
			r.nextTask(conversation)
		}
	}
	return fmt.Errorf("the model replied %d times without finishing or acting; try a smaller task", maxIdleReplies)
}

// saidIn returns what a message says of its calls. Claude's sentence before a native call can come as thinking.
func saidIn(message model.Message) string {
	const sentence = 300
	if strings.TrimSpace(message.Text) == "" && len(message.Thinking) <= sentence {
		return message.Thinking
	}
	return message.Text
}

// callsOf returns a reply's calls. None of them runs if they may be incomplete.
func (r *Run) callsOf(reply model.Reply) []tool.Call {
	calls := slices.Clone(reply.Message.Calls)
	for i := range calls {
		if calls[i].Flag != "" {
			calls[i].Flag = fmt.Sprintf("%.500s", oneLine(r.scrub(calls[i].Flag)))
		}
		if reply.Stop != model.ToolUse {
			calls[i].Fault = "the reply was cut off before its calls were complete; send them again, in smaller pieces"
		}
	}
	return calls
}

// askModel gets the model's reply, which it records as the given kind of entry. It
// offers to retry for as long as that fails, unless a restart is the remedy.
func (l *modelLoop) askModel(messages []model.Message, kind EntryKind) (model.Reply, error) {
	r := l.run
	if err := r.proceed(r.ctx); err != nil {
		return model.Reply{}, err
	}
	if err := r.recordSent(r.cfg.Model.Info().Recipient, messages[min(l.sent, len(messages)):]...); err != nil {
		return model.Reply{}, err
	}
	l.sent = max(l.sent, len(messages))
	for waits := new(modelWaits); ; {
		reply, err := r.respond(model.Request{System: l.conversation.System, Tools: l.specs, Messages: messages}, kind)
		if err == nil || tooLarge(reply, err) && l.canRestart() {
			return reply, err
		}
		if err := r.mayRetry(err, waits); err != nil {
			return model.Reply{}, err
		}
	}
}

func (r *Run) respond(request model.Request, kind EntryKind) (model.Reply, error) {
	r.update(func() { r.status.Thinking = true })
	request.OnText = func(piece string) {
		if kind == EntryReply {
			r.emit(Event{Piece: piece})
		}
	}
	reply, err := catchPanic(func() (model.Reply, error) { return r.cfg.Model.Respond(r.ctx, request) })
	var cost float64
	billed := reply.Usage
	if r.cfg.Cost != nil {
		if err == nil {
			billed = estimateUsage(request, reply)
		}
		cost = r.cfg.Cost(billed)
	}
	r.update(func() {
		r.status.Usage = r.status.Usage.Plus(reply.Usage)
		r.status.Thinking, r.status.Cost = false, r.status.Cost+cost
		r.status.CostErrsHigh = r.status.CostErrsHigh || billed != reply.Usage
	})
	if err = cmp.Or(causeOf(r.ctx), err); err != nil {
		return model.Reply{}, err
	}
	reply.Message.Role = model.Assistant
	return reply, r.record(Entry{Kind: kind, Text: reply.Message.Text, Thinking: reply.Message.Thinking, Usage: &reply.Usage})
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
