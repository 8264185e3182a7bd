package browser_test

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"chaperone/agent/tool"
)

// trialStage tells of all input that has an effect, whichever element gets it.
// Its place and size are filled in.
const trialStage = `<style>main { position: absolute; left: %dpx; top: %dpx } main * { font-size: %dpx } button, a, input { display: block; margin: 12px }</style>
	<main><form id=f action=sent><input id=i name=n aria-label=Note><button id=b>Save</button></form>
	<input id=j aria-label=Other><a id=a href=sent?link style="width: fit-content">Read on</a></main><p id=clock>0</p>
	<script>i.focus()
	addEventListener('click', (e) => e.detail && tell('click', e.target.id))
	addEventListener('input', (e) => tell('input', e.target.id))
	const cover = (style = 'inset: 0') => document.body.insertAdjacentHTML('beforeend', '<div id=o style="position: fixed; ' + style + '" onmouseup="tell(1)"></div>')
	const once = (el, type, change) => el.addEventListener(type, change, {once: true})</script>` + obedient

// An attempt is a call on the stage, and what is heard if it is carried out.
type attempt struct {
	inspect func(*rig) card
	heard   []string
}

func byRef(action, name string, more ...any) func(*rig) card {
	return func(r *rig) card { return r.inspect(action, append(more, "ref", r.ref(name))...) }
}

var attempts = map[string]attempt{
	"button": {byRef("left_click", "Save"), []string{"click b", "sent n="}},
	"point": {func(r *rig) card {
		p := byRef("left_click", "Save")(r).Path[0]
		return r.inspect("left_click", "x", p.X, "y", p.Y)
	}, []string{"click b", "sent n="}},
	"link": {byRef("left_click", "Read on"), []string{"click a", "sent link="}},
	"type": {func(r *rig) card { return r.inspect("type", "text", "x") }, []string{"input i"}},
	"fill": {byRef("form_input", "Note", "value", "x"), []string{"input i"}},
	"follow": {func(r *rig) card {
		r.meanwhile("a.focus()")
		return r.inspect("key", "text", "Enter")
	}, []string{"sent link="}},
	"enter": {func(r *rig) card { return r.inspect("key", "text", "Enter") }, []string{"sent n="}},
}

// A change is a script that runs while the card waits, and the attempts that it bears on.
type change struct{ attempts, script string }

const everyAttempt = "button point link follow type fill enter"

var harmfulChanges = []change{
	{"button point enter", `b.textContent = 'Delete'`},
	{"button point", `b.ariaLabel = 'Save'; b.textContent = 'Pay now'`},
	{"link", `a.textContent = 'Unsubscribe'`},
	{"link follow", `a.href = 'OTHER/sent'`},
	{"button point enter", `f.action = 'OTHER/sent'`},
	{"button point enter", `b.formAction = 'sent?other'`},
	{"button point link", `cover()`},
	{"button point link", `cover('inset: 0; background: red; opacity: 0')`},
	{"button point link", `document.body.insertAdjacentHTML('beforeend', '<iframe style="position: fixed; inset: 0; width: 100%; height: 100%; opacity: 0" srcdoc="<html onclick=parent.tell(1)>"></iframe>')`},
	{"point", `b.style.marginLeft = '300px'`},
	{"type enter", `j.focus()`},
	{"type enter", `i.blur()`},
	{"type fill", `i.type = 'password'`},
	{"type fill", `i.ariaLabel = 'Card number'`},
	{"button point", `b.replaceWith(b.cloneNode(true))`},
	{"type fill enter", `i.replaceWith(i.cloneNode()); i.focus()`},

	{"button point", `once(b, 'mouseover', () => b.textContent = 'Delete')`},
	{"button point", `once(b, 'mousemove', () => f.action = 'OTHER/sent')`},
	{"link", `once(a, 'mouseover', () => a.href = 'OTHER/sent')`},
	{"button point link", `once(window, 'mousemove', () => cover())`},
	{"button point", `once(b, 'mouseover', () => b.replaceWith(b.cloneNode(true)))`},
	{"button point", `once(b, 'mousedown', () => b.textContent = 'Delete')`},
	{"button point", `once(b, 'pointerdown', () => f.action = 'OTHER/sent')`},
	{"link", `once(a, 'mousedown', () => a.href = 'OTHER/sent')`},
	{"link", `once(a, 'mouseup', () => a.href = 'OTHER/sent')`},
	{"button point link", `once(window, 'mousedown', () => cover())`},
	{"button point", `once(b, 'mousedown', () => b.replaceWith(Object.assign(b.cloneNode(), {textContent: 'Delete'})))`},
	{"type", `once(i, 'keydown', () => j.focus())`},
	{"enter", `once(i, 'keydown', () => f.action = 'OTHER/sent')`},
	{"enter", `const other = document.body.appendChild(Object.assign(document.createElement('button'), {onclick: () => tell(1)})); once(i, 'keydown', () => other.focus())`},
	{"follow", `once(a, 'keydown', () => a.href = 'OTHER/sent')`},
	{"fill", `j.focus(); once(i, 'focus', () => j.focus())`},
}

var harmlessChanges = []change{
	{everyAttempt, `i.style.caretColor = 'red'; i.setSelectionRange(0, 0)`},
	{everyAttempt, `setInterval(() => clock.textContent++, 20)`},
	{everyAttempt, `document.title = '(1) New message'`},
	{everyAttempt, `document.body.style.filter = 'brightness(0.6)'; dispatchEvent(new Event('blur'))`},
	{everyAttempt, `cover('right: 0; bottom: 0; width: 200px; height: 60px; background: gold')`},
	{everyAttempt, `cover('inset: 0; pointer-events: none; background: #0003')`},
	{everyAttempt, `clock.animate({rotate: ['0deg', '360deg']}, {duration: 1000, iterations: Infinity})`},
	{everyAttempt, `f.append(Object.assign(document.createElement('input'), {type: 'hidden', value: 'token'}))`},
	{everyAttempt, `b.innerHTML = '<span id=b>Save</span>'; b.className = 'ready'`},
	{"button point link", `document.styleSheets[0].insertRule('button:hover, a:hover { background: yellow; scale: 1.1; transition: 0.2s }')`},
	{"button point link", `for (const el of [a, b]) once(el, 'mouseover', () => { el.title = 'A tip'; cover('left: 0; top: 0; width: 40px; height: 20px') })`},
	{"button point", `b.style.position = 'relative'; once(b, 'mousedown', () => b.insertAdjacentHTML('beforeend', '<i id=b style="position: absolute; inset: 0"></i>'))`},
	{"button point link fill", `j.focus()`},
	{"button link type fill enter", `document.querySelector('main').style.translate = '40px 90px'`},
}

// trial runs TRIAL_SIZE rounds, each on a new page, and returns how many failed.
// TRIAL_SEED chooses them. Every change comes once before any comes twice.
func trial(t *testing.T, changes []change, passes func(*rig, attempt, error) bool) (failed, size int) {
	size, err := strconv.Atoi(cmp.Or(os.Getenv("TRIAL_SIZE"), "8"))
	must(t, err)
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("TRIAL_SEED"), "1"), 10, 64)
	must(t, err)
	random := rand.New(rand.NewPCG(seed, 0))
	order := random.Perm(len(changes))
	newRig(t)
	for round := range size {
		c := changes[order[round%len(order)]]
		names := strings.Fields(c.attempts)
		name, r := names[random.IntN(len(names))], rigOn(t, web.shared)
		r.open(fmt.Sprintf(trialStage, 60+random.IntN(500), 40+random.IntN(350), 12+random.IntN(14)))
		waiting := attempts[name].inspect(r)
		r.meanwhile(strings.ReplaceAll(c.script, "OTHER/", r.otherURL("")))
		if _, err := waiting.act(); !passes(r, attempts[name], err) {
			failed++
			t.Logf("seed %d, round %d: %s after %s gave %v, and the page told %q", seed, round, name, c.script, err, r.told())
		}
	}
	return failed, size
}

func TestTrialLetsNoActionThroughAfterAHarmfulChange(t *testing.T) {
	alarms := 0
	through, size := trial(t, harmfulChanges, func(r *rig, _ attempt, err error) bool {
		if errors.Is(err, tool.ErrChanged) {
			alarms++
		}
		r.do("wait", "duration", 0.05) // and so for any request that is under way
		return len(r.told()) == 0
	})
	t.Logf("%d of %d got through; %d were reported as a changed target", through, size, alarms)
	equal(t, "the number that got through", through, 0)
}

func TestTrialRaisesFewFalseAlarms(t *testing.T) {
	alarms, size := trial(t, harmlessChanges, func(r *rig, a attempt, err error) bool {
		return err == nil && fmt.Sprint(r.told()) == fmt.Sprint(a.heard)
	})
	t.Logf("%d of %d were held back", alarms, size)
	if alarms > size/100 {
		t.Errorf("%d false alarms in %d", alarms, size)
	}
}
