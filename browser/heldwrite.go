package browser

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"chaperone/agent/tool"
	"chaperone/browser/internal/chrome"
	"chaperone/browser/internal/write"
	"chaperone/internal/plain"
	"chaperone/internal/scrub"
	"chaperone/internal/toolarg"
)

// How many of a request's fields a Target has, and how many requests a result names.
const maxShownFields, maxOutcomes = 100, 5

// An outcome is what became of a request that the run was told of.
type outcome struct {
	cause  *cause
	target tool.Target
	// failure says why it was not sent, if it was not.
	failure error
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
	if refusal != nil && target.Effect != tool.Open { // before the page hears of it, and tries again
		g.declined = append(g.declined, &declinedPage{site: r.URL.Host, doc: c.doc})
	}
	g.mu.Unlock()
	failure := refusal
	if refusal != nil {
		r.Drop()
	} else {
		failure = r.Send()
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.outcomes = append(g.outcomes[max(0, len(g.outcomes)-maxShownFields):], outcome{c, target, failure})
}

var (
	passwordName = regexp.MustCompile(`(?i)passw|passphrase|passcode|(^|[^a-z])(pass|pwd?)($|[^a-z])`)
	cardName     = regexp.MustCompile(`(?i)card.?(number|no$)|cc.?(num|csc)|cv[cv]2?$`)
	tokenName    = regexp.MustCompile(`(?i)token|secret|csrf|xsrf|nonce|sectok|captcha|signature|session|api.?key|(^|[^a-z])(otp|pin|auth)($|[^a-z])`)
)

func (s *Set) describeWrite(r *chrome.Request, parsed write.Request, c *cause, leaves bool) tool.Target {
	// The query may hold a password, so it is among the fields, where that is hidden.
	address := *r.URL
	if address.User = nil; r.Method != http.MethodGet {
		address.RawQuery = ""
	}
	t := tool.Target{Site: c.target.Site, Destination: s.secrets.hideInURL(address.String()), Write: &tool.Write{Method: r.Method}}
	t.Private = leaves && s.options.Guard.AdmitsPrivate(context.WithoutCancel(c.ctx), r.URL)
	if r.Method == http.MethodGet {
		t.Action, t.Effect = "Go on to "+r.URL.Host, tool.Open
		return t
	}
	path := plain.Line(plain.Clip(s.secrets.hide(cmp.Or(r.URL.Path, "/")), maxQuoted))
	t.Action, t.Effect = "Send "+plain.Clip(r.Method, 20)+" "+fence.Blunt(path)+" to "+r.URL.Host, tool.Send
	if leaves {
		t.Effect = tool.SubmitForm
	}
	t.Write.Kind, t.Write.Words = s.secrets.hide(parsed.Kind()), parsed.Words()
	for _, f := range parsed.Fields[:min(len(parsed.Fields), maxShownFields)] {
		field := s.shownField(f, c.passwords)
		field.Hidden = field.Hidden || slices.ContainsFunc(c.target.Context.Fields, func(own tool.Field) bool { return own.Hidden && own.Name == f.Name })
		t.Write.Fields = append(t.Write.Fields, field)
	}
	if more := len(parsed.Fields) - maxShownFields; more > 0 {
		t.Write.Fields = append(t.Write.Fields, tool.Field{Value: "and " + toolarg.Count(more, "more field", "more fields")})
	}
	return t
}

func (s *Set) shownField(f write.Field, passwords []string) tool.Field {
	value := s.secrets.hide(f.Value)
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
		what := strings.TrimPrefix(o.target.Action, "Send ")
		if o.cause != r.cause {
			what += ", after an earlier step"
		} else if o.failure != nil {
			r.result.IsError = true
		}
		switch site := tool.SiteOf(o.target.Destination); {
		case o.failure != nil && o.target.Effect == tool.Open:
			r.say("Not opened: it led on to " + site + ", and " + o.failure.Error() + ". Nothing went there.")
		case o.failure != nil:
			unsent, reason = append(unsent, what), cmp.Or(reason, o.failure.Error())
		case o.target.Effect == tool.Open:
			r.result.Reached = append(r.result.Reached, site)
		default:
			sent = append(sent, what)
		}
	}
	if sent != nil {
		r.say("Sent: " + firstFew(sent) + ".")
	}
	if unsent != nil {
		r.say("Not sent: " + firstFew(unsent) + ": " + strings.TrimSuffix(reason, ".") + ".")
		r.say("The page may show a change that the site never got. Do not try to send it another way.")
	}
}

func firstFew(requests []string) string {
	if more := len(requests) - maxOutcomes; more > 0 {
		requests = append(requests[:maxOutcomes], "and "+toolarg.Count(more, "more", "more"))
	}
	return strings.Join(requests, "; ")
}
