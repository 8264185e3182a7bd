package browser

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
	"chaperone/internal/elements"
	"chaperone/internal/plain"
	"chaperone/internal/toolarg"
)

// maxShownURL bounds an address in a result.
const maxShownURL = 300

// A report gathers a call's result: the audit line, what the tool has to say,
// and then what changed.
type report struct {
	*plan
	lines  []string
	result tool.Result

	// address and before are the page as it was when the call began.
	address string
	before  page.Reading
	// partial says that some input has arrived, so a failure is not "nothing was done".
	partial bool
	// wanted, if set, is what the Target's field should hold once the page is at rest.
	wanted *wanted
	// same says that the page reads as it did before.
	same bool
	// all lists the user's tabs too.
	all bool
}

// say adds a line of ours. The first is the audit line.
func (r *report) say(line string) { r.lines = append(r.lines, line) }

// cite adds words from a page.
func (r *report) cite(words string) {
	r.result.Untrusted = true
	r.say(r.wrap(words))
}

func (s *Set) shownURL(address string) string {
	return plain.Line(plain.Clip(s.secrets.hideInURL(address), maxShownURL))
}

func (r *report) finish(ctx context.Context) tool.Result {
	if r.spot != nil {
		r.result.Untrusted = true
	}
	r.lines = append(r.lines, r.takeNotes()...)
	told := len(r.lines)
	tab := r.followTabs(ctx)
	r.gate.await(ctx)
	r.tellWrites()
	r.show(tab)
	r.tellNotices(tab)
	if r.watch != "" || tab != r.tab && !r.pageless {
		r.tellPage(ctx, tab)
	}
	r.tellMessages(tab.TakeMessages())
	if dialog := tab.Info().Dialog; dialog != nil {
		r.result.Untrusted = true
		r.say(fmt.Sprintf("A dialog is open, and the page waits until you answer it with %sdialog. It is %s", prefix, r.describeDialog(dialog)))
	}
	r.tellDownloads(ctx)
	r.gate.await(ctx)
	r.tellWrites()
	r.tellRefusals()
	if r.same && len(r.lines) == told+1 { // there was nothing else to tell
		r.tellNoEffect(ctx, tab)
	}
	if r.options.AutoScreenshot && !r.lookOnly && r.result.Frame == nil && !isBlank(tab) {
		r.result.Frame = r.bestPicture(ctx, tab)
	}
	tabs := r.listed(r.all)
	r.result.Untrusted = r.result.Untrusted || slices.ContainsFunc(tabs, func(t tool.Tab) bool { return t.URL != page.Blank })
	if !r.result.IsError {
		r.result.Tabs = tabs
	}
	r.result.Text = strings.Join(r.lines, "\n")
	return r.result
}

func (r *report) tellNotices(tab *page.Tab) {
	notices := tab.TakeNotices()
	if notices.Interrupted {
		r.say("A script kept the page from responding and was stopped, so the page may not work as it should.")
	}
	if notices.Abandoned {
		r.say("The next page did not arrive in time and was given up. Its server may have acted on the request all the same.")
	}
	if notices.Loading {
		r.say("The page has not finished loading.")
	}
	if notices.Program {
		r.say("The page tried to start another program, as a mailto: or tel: link does, which was refused.")
	}
	if notices.Print {
		r.say("The page asked for the browser's print dialog, which no tool reaches, so nothing was printed. " + prefix + "pdf saves the page for the user.")
	}
	if notices.Chooser {
		r.say("It asks for a file. Give one with " + prefix + "file_upload, on the same ref.")
	}
}

// tellMessages gives the page's messages that the result does not have in any case.
func (r *report) tellMessages(messages []string) {
	told, untold := strings.Join(r.lines, "\n"), []string(nil)
	for _, message := range messages {
		message = r.secrets.hide(message)
		if slices.ContainsFunc(strings.FieldsFunc(message, isSeparator), func(word string) bool { return !strings.Contains(told, word) }) {
			told, untold = told+"\n"+message, append(untold, plain.Clip(message, maxLogLine))
		}
	}
	if untold != nil {
		r.say("Since the last result, the page has also shown:")
		r.cite(strings.Join(untold, "\n"))
	}
}

// tellPage says where the tab now is, and what is new in it.
func (r *report) tellPage(ctx context.Context, tab *page.Tab) {
	if tab.Err() != nil && tab.Info().Dialog != nil {
		return
	}
	doc, err := tab.Main(ctx)
	scope, fresh := cmp.Or(r.watch, page.InView), doc != r.before.Doc
	if fresh {
		scope = page.InView
	}
	var after page.Reading
	if err == nil {
		after, err = r.outline(ctx, tab, page.Element{}, scope)
	}
	info := tab.Info()
	if err != nil {
		if info.Dialog == nil {
			r.say("The page cannot be read now: " + r.explain(err).Error() + ".")
		}
		return
	}
	moved := info.URL != r.address || tab != r.tab
	defer r.tellEarlierChanges(after)
	switch {
	case isBlank(tab) && len(after.Lines) == 0:
	case info.Failure != "":
		r.say("The page did not load: " + r.whyNot(info.URL, info.Failure) + ".")
		r.cite("Address: " + r.shownURL(info.URL))
	case info.Challenge != nil:
		r.say("The page did not load: " + needsSignIn + ".")
	case after.PDF:
		r.say(isPDF)
	case fresh:
		if info.Status >= 400 {
			r.say(fmt.Sprintf("The server answered with status %d.", info.Status))
		}
		if r.before.Doc == nil && !moved {
			r.say("The page shows:")
		} else {
			r.say("The page is now:")
		}
		r.list(r.heading(info), after.Lines, changeBudget, "read it with "+prefix+"read_page")
	default:
		r.tellChanges(after, moved, info)
	}
}

func (r *report) tellChanges(after page.Reading, moved bool, info page.Info) {
	var heading string
	if moved {
		r.say("The address has changed.")
		heading = r.heading(info)
	}
	if r.target.Gesture == tool.Scroll || moved {
		r.say(position(after))
	}
	added, removed := elements.Difference(r.before.Lines, after.Lines)
	if r.target.Gesture == tool.Move && len(added) == 0 && r.before.Above == after.Above { // It may bring controls in from off the page.
		added, _ = elements.Difference(inView(r.before.Lines), inView(after.Lines))
	}
	reordered := elements.Reordered(r.before.Lines, after.Lines)
	switch {
	case len(reordered) > 0:
		r.say("New, changed or in a new order:")
		elsewhere, _ := elements.Difference(reordered, added)
		added = slices.Concat(elsewhere, reordered)
	case len(added) > 0:
		r.say("New or changed:")
	case moved:
	case removed > 0 && r.watch != page.InView:
		r.say("Nothing is new, and " + toolarg.Count(removed, "line of the page is", "lines of the page are") + " gone.")
		return
	default:
		r.say("No text or control is new.")
		r.same = removed == 0
		return
	}
	r.list(heading, added, changeBudget, "read the page with "+prefix+"read_page")
}

// tellEarlierChanges lists what came into view by itself between the last result and
// this call, as what a page's timer brings does.
func (r *report) tellEarlierChanges(after page.Reading) {
	last := r.memory.shown
	if r.memory.shown = after; last.Doc != after.Doc || r.before.Doc != after.Doc || last.Above != r.before.Above {
		return
	}
	came, _ := elements.Difference(last.Lines, inView(r.before.Lines))
	gone, _ := elements.Difference(after.Lines, came)
	if came, _ = elements.Difference(gone, came); len(came) > 0 {
		r.say("Before this call, these had come or changed:")
		r.list("", came, changeBudget/2, "read the page with "+prefix+"read_page")
	}
}

func inView(lines []page.Line) []page.Line {
	return slices.DeleteFunc(slices.Clone(lines), func(l page.Line) bool { return !l.InView })
}

func (s *Set) heading(info page.Info) string {
	return fmt.Sprintf("Page %q at %s", plain.Clip(s.secrets.hide(info.Title), 200), s.shownURL(info.URL))
}

func (r *report) tellRefusals() {
	var lines []string
	for _, refusal := range r.takeRefusals() {
		lines = append(lines, r.shownURL(refusal.URL)+": "+plain.Line(refusal.Reason))
	}
	if r.result.Refused = append(r.result.Refused, lines...); len(lines) > 0 {
		r.say("The guard refused " + toolarg.Count(len(lines), "request", "requests") + ":")
		r.cite(strings.Join(lines, "\n"))
	}
}
