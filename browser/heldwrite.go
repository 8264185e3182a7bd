package browser

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"chaperone/agent/tool"
	"chaperone/browser/internal/chrome"
	"chaperone/browser/internal/write"
	"chaperone/internal/plain"
	"chaperone/internal/scrub"
	"chaperone/internal/toolarg"
)

// How many of a request's fields a Target has, how many requests wait for a result, and how many it names.
const maxShownFields, maxUntold, maxOutcomes = 100, 100, 5

// An outcome is what became of a request that the run was told of.
type outcome struct {
	cause  *cause
	target tool.Target
	// failure says why it was not sent, if it was not.
	failure error
	id      proto.NetworkRequestID
}

// judge has the run decide on a request. leaves marks one that takes a tab to another site.
func (s *Set) judge(r *chrome.Request, parsed write.Request, c *cause, leaves bool) {
	g := &s.gate
	if c.holds {
		r.Hold()
	}
	defer s.hold()()
	defer g.inTurn()()
	target := s.describeWrite(r, parsed, c, leaves)
	refusal := tool.Admit(c.ctx, target)
	g.mu.Lock()
	if refusal == nil {
		g.declined = slices.DeleteFunc(g.declined, func(d *declined) bool { return d.identity == parsed.Identity() })
	} else if target.Effect != tool.Open { // before the page hears of it, and tries again
		g.declined = append(g.declined, &declined{identity: parsed.Identity(), action: c.target.Action, site: r.URL.Host, doc: c.doc, address: c.address})
	}
	g.mu.Unlock()
	failure := refusal
	if refusal != nil {
		r.Drop()
		r.CloseEmptyPopup()
	} else {
		failure = r.Send()
	}
	g.note(outcome{c, target, failure, r.ID})
}

func (g *gate) note(o outcome) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.outcomes = append(g.outcomes[max(0, len(g.outcomes)-maxUntold):], o)
}

func (s *Set) requestWords(r write.Request) string {
	path := plain.Line(plain.Clip(s.secrets.hide(cmp.Or(r.URL.Path, "/")), maxQuoted))
	return plain.Clip(r.Method, 20) + " " + fence.Blunt(path) + " to " + r.URL.Host
}

var (
	passwordName = regexp.MustCompile(`(?i)passw|passphrase|passcode|(^|[^a-z])(pass|pwd?)($|[^a-z])`)
	// passwordInValue finds one in JSON, GraphQL or XML that is sent as one field's text.
	passwordInValue = regexp.MustCompile(`(?i)(pass(?:word|wd|phrase)\w*"?\s*:\s*")(?:[^"\\]|\\.)+|(<\w*pass(?:word|wd|phrase)\w*>)[^<]+`)
	cardName        = regexp.MustCompile(`(?i)card.?(number|no$)|cc.?(num|csc)|cv[cv]2?$`)
	tokenName       = regexp.MustCompile(`(?i)token|secret|csrf|xsrf|nonce|sectok|captcha|signature|session|api.?key|(^|[^a-z])(otp|pin|auth)($|[^a-z])`)
)

func (s *Set) describeWrite(r *chrome.Request, parsed write.Request, c *cause, leaves bool) tool.Target {
	// The query may hold a password, so it is among the fields, where that is hidden.
	address := *r.URL
	if address.User = nil; parsed.Method != "" {
		address.RawQuery = ""
	}
	t := tool.Target{Site: c.target.Site, Destination: s.secrets.hideInURL(address.String()), Write: &tool.Write{Method: r.Method}}
	t.Private = leaves && s.options.Guard.AdmitsPrivate(context.WithoutCancel(c.ctx), r.URL)
	if parsed.Method == "" {
		t.Action, t.Effect = "Go on to "+r.URL.Host, tool.Open
		t.Write.Request = t.Action
		return t
	}
	t.Write.Request, t.Write.Method = s.requestWords(parsed), parsed.Method
	t.Action, t.Effect = "Send "+t.Write.Request, tool.Send
	if leaves {
		t.Effect = tool.SubmitForm
	}
	t.Write.Kind, t.Write.Words = s.secrets.hide(parsed.Kind()), parsed.Words()
	form := c.target.Context.Fields
	for _, own := range form { // A request has only the code of what was chosen.
		if r.Document && own.Chosen && !slices.ContainsFunc(parsed.Fields, func(f write.Field) bool { return f.Value == own.Value }) {
			t.Write.Fields = append(t.Write.Fields, tool.Field{Name: cmp.Or(own.Name, "Chosen"), Value: own.Value})
		}
	}
	for i, f := range parsed.Fields[:min(len(parsed.Fields), maxShownFields)] {
		if before := parsed.Fields[max(0, i-1)]; strings.HasSuffix(f.Name, ".value") && strings.HasSuffix(before.Name, ".name") {
			f.Name = before.Value
		}
		field := s.shownField(f, c.passwords)
		field.Hidden = field.Hidden || slices.ContainsFunc(form, func(own tool.Field) bool { return own.Hidden && own.Name == f.Name })
		if label := labelOf(form, field.Value); label != "" && !field.Hidden {
			field.Name = label
		}
		t.Write.Fields = append(t.Write.Fields, field)
	}
	if more := len(parsed.Fields) - maxShownFields; more > 0 {
		t.Write.Fields = append(t.Write.Fields, tool.Field{Name: "…", Value: "and " + toolarg.Count(more, "more field", "more fields")})
	}
	return t
}

// labelOf returns the label of the one field of a form that shows a value, or "".
func labelOf(form []tool.Field, value string) string {
	showing := slices.DeleteFunc(slices.Clone(form), func(own tool.Field) bool { return own.Hidden || own.Value != value })
	if len(showing) != 1 || len(value) < 2 {
		return ""
	}
	return showing[0].Name
}

func (s *Set) shownField(f write.Field, passwords []string) tool.Field {
	value := passwordInValue.ReplaceAllString(s.secrets.hide(f.Value), "${1}${2}"+hiddenPassword)
	field := tool.Field{Name: plain.Clip(s.secrets.hide(f.Name), maxQuoted), Value: plain.Clip(scrub.CardNumbers(value), maxValue)}
	if isFlag := slices.Contains([]string{"", "true", "false"}, f.Value); isFlag {
		return field
	}
	field.Password = passwordName.MatchString(f.Name) || slices.Contains(passwords, f.Value) || value == hiddenPassword
	field.Card = cardName.MatchString(f.Name) || scrub.CardNumbers(value) != value && !strings.ContainsAny(value, " \n")
	if field.Hidden = tokenName.MatchString(f.Name); field.Password || field.Card || field.Hidden {
		field.Value, field.Masked = "", true
	}
	return field
}

// tellWrites says what became of the requests since the last result. One of the
// step's own that was refused makes the result an error.
func (r *report) tellWrites() {
	g := &r.gate
	g.mu.Lock()
	outcomes := g.outcomes
	g.outcomes = nil
	g.mu.Unlock()
	var sent, unsent []string
	var reason string
	for _, o := range outcomes {
		what := o.target.Write.Request
		if o.cause == nil || o.cause != r.cause {
			what += map[bool]string{true: ", after an earlier step"}[o.cause != nil]
		} else if o.failure != nil {
			r.result.IsError = true
		}
		switch site := tool.SiteOf(o.target.Destination); {
		case o.failure != nil && o.target.Effect == tool.Open:
			r.say("Not opened: it led on to " + site + ", and " + o.failure.Error() + ". Nothing went there.")
		case o.failure != nil:
			unsent, reason = slices.Compact(append(unsent, what)), cmp.Or(reason, o.failure.Error())
		case o.target.Effect == tool.Open:
			r.result.Reached = append(r.result.Reached, site)
		default:
			if answer := r.browser.FailureOf(o.id); answer != "" {
				what, r.result.WriteFailed = what+" ("+answer+")", r.result.WriteFailed || o.cause == r.cause
			}
			sent = append(sent, what)
		}
	}
	if sent != nil {
		r.say("Sent: " + firstFew(sent) + ".")
	}
	if unsent != nil {
		line := "Not sent: " + firstFew(unsent) + ": " + strings.TrimSuffix(reason, ".") + "."
		r.result.NotSent = cmp.Or(r.result.NotSent, line)
		r.say(line)
		r.say("The page may show a change that the site never got. Do not try to send it another way.")
	}
}

func firstFew(requests []string) string {
	if more := len(requests) - maxOutcomes; more > 0 {
		requests = append(requests[:maxOutcomes], "and "+toolarg.Count(more, "more", "more"))
	}
	return strings.Join(requests, "; ")
}
