package agent

import (
	"fmt"
	"slices"
	"strings"

	"chaperone/agent/model"
	"chaperone/agent/tool"
)

// Of what a request may hold, the conversation fills three fifths before it is
// summarised, and one turn's results add at most one more. The last fifth is for
// the replies, and for the error of the estimate.
const (
	fifths      = 5
	fullAt      = 3
	leastTokens = 2000 // tokens
)

// A messageSize is what messages take up. Its tokens are an estimate that errs high.
type messageSize struct{ tokens, images, bytes int }

func (l *messageSize) addText(text string) {
	l.tokens, l.bytes = l.tokens+len(text)/3+4, l.bytes+len(text)
}

func (l *messageSize) addFrame(frame *tool.Frame) {
	l.tokens, l.images, l.bytes = l.tokens+frame.Size.X*frame.Size.Y/750+30, l.images+1, l.bytes+len(frame.JPEG)*4/3
}

func sizeOf(messages []model.Message) (l messageSize) {
	for _, message := range messages {
		l.addText(message.Text + message.Thinking)
		l.bytes += len(message.Native)
		for _, call := range message.Calls {
			l.addText(call.Name + string(call.Args))
		}
		for _, result := range message.Results {
			if l.addText(result.Text); result.Frame != nil {
				l.addFrame(result.Frame)
			}
		}
	}
	return l
}

// A contextBudget is what a model has left for messages, beside its prompt and tools.
// That of a model which states no limits is never full.
type contextBudget struct {
	bounded bool
	size    messageSize
	fixed   int // the tokens of the prompt and tools
	// excess is how many more tokens the provider last counted than sizeOf did.
	excess int
}

func budgetOf(m model.Model, system string, specs []tool.Spec) (contextBudget, error) {
	bounded, ok := m.(model.Bounded)
	if !ok {
		return contextBudget{}, nil
	}
	text := preambleBytes(system, specs)
	limits, fixed := bounded.Limits(), text/4
	if limits.Tokens < fixed+leastTokens {
		return contextBudget{}, fmt.Errorf("a context of %d tokens is too small, as the tools alone take about %d; "+
			"give the model 32,000 or more, and say so in model.context", limits.Tokens, fixed)
	}
	return contextBudget{bounded: true, fixed: fixed, size: messageSize{limits.Tokens - fixed, limits.Images, limits.Bytes - text}}, nil
}

// preambleBytes is the length of what every request repeats before its messages.
func preambleBytes(system string, specs []tool.Spec) int {
	bytes := len(system)
	for _, spec := range specs {
		bytes += len(spec.Name) + len(spec.Description) + len(spec.Schema())
	}
	return bytes
}

// textOnly reports whether a model takes no pictures.
func textOnly(m model.Model) bool {
	bounded, ok := m.(model.Bounded)
	return ok && bounded.Limits().Images == 0
}

// exceeds reports whether messages take more than so many fifths of the budget.
func (b *contextBudget) exceeds(l messageSize, share int) bool {
	return l.tokens > b.size.tokens/fifths*share || l.bytes > b.size.bytes/fifths*share || l.images > b.size.images*share/fifths
}

func (b *contextBudget) full(messages []model.Message) bool {
	l := sizeOf(messages)
	l.tokens += b.excess
	return b.bounded && b.exceeds(l, fullAt)
}

// measure corrects the estimate by the provider's count for the messages, which
// end with its reply.
func (b *contextBudget) measure(messages []model.Message, u model.Usage) {
	b.excess = max(0, int(u.Total())-b.fixed-sizeOf(messages).tokens)
}

// shrink learns from messages that the provider found too large. It does not
// say in what, so every limit comes down.
func (b *contextBudget) shrink(messages []model.Message) {
	const leastImages, leastBytes = 5, 2 << 20
	l := sizeOf(messages)
	b.size = messageSize{
		tokens: min(b.size.tokens, max(l.tokens+b.excess, leastTokens)),
		images: min(b.size.images, max(l.images, leastImages)),
		bytes:  min(b.size.bytes, max(l.bytes, leastBytes)),
	}
}

// fit cuts a turn's results down to their share. The model has not seen them
// yet, so no history changes. The record has them whole.
func (b *contextBudget) fit(results []model.Result) []model.Result {
	if !b.bounded {
		return results
	}
	results = slices.Clone(results)
	var frames messageSize
	for i := range slices.Backward(results) {
		result, with := &results[i], frames
		if result.Frame == nil {
			continue
		}
		switch with.addFrame(result.Frame); {
		case b.size.images == 0:
			result.Frame, result.Text = nil, result.Text+"\nThe picture was left out, as you take only text."
		case frames.images > 0 && b.exceeds(with, 1):
			result.Frame, result.Text = nil, result.Text+"\nThe picture was left out, as this turn has too many."
		default:
			frames = with
		}
	}

	const shortest = 1000
	budget := 3 * (b.size.tokens/fifths - frames.tokens)
	total := func(each int) (sum int) {
		for _, result := range results {
			sum += min(len(result.Text), each)
		}
		return sum
	}
	each := max(budget, shortest)
	for each > shortest && total(each) > budget {
		each = each * 9 / 10
	}
	for i := range results {
		results[i].Text = shorten(results[i].Text, each)
	}
	return results
}

// shorten cuts from the middle, since the end closes the marks around a page's
// words and says how to go on.
func shorten(text string, limit int) string {
	const end = 400
	if len(text) <= limit {
		return text
	}
	head, tail := strings.ToValidUTF8(text[:limit-end], ""), strings.ToValidUTF8(text[len(text)-end:], "")
	return fmt.Sprintf("%s\n[After about %d characters, %d were left out to fit your context. Ask for that part by itself if you need it.]\n%s",
		head, len([]rune(head)), len([]rune(text[len(head):len(text)-len(tail)])), tail)
}
