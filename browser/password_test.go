package browser_test

import (
	"strings"
	"testing"
)

// The record hides what a call types by its Target's Password, so that must be known beforehand.
func TestPasswordIsKnownWhereverTheKeysLand(t *testing.T) {
	const user, field = `<input aria-label=User autofocus>`, `<input id=pw aria-label=Key type=password oninput=tell(value)>`
	shadow := func(mode, html string) string {
		return `<div id=box></div><script>box.attachShadow({mode: '` + mode + `'}).innerHTML = '` + html + `'</script>`
	}
	for name, c := range map[string]struct{ page, move string }{
		"the next field":       {user + field, "\t"},
		"an open shadow root":  {user + shadow("open", field), "\t"},
		"a closed shadow root": {user + shadow("closed", field), "\t"},
		"a frame":              {user + `<iframe src=inner></iframe>`, "\t"},
		"out of a frame":       {`<iframe src=user></iframe>` + field, "\t"},
		"by Enter":             {`<input aria-label=User onkeyup="event.key == 'Enter' && pw.focus()"><input aria-label=Other>` + field, "\n"},
		"by the page's Tab":    {`<input aria-label=User onkeydown="if (event.key == 'Tab') { pw.focus(); return false }"><a href=x>Help</a>` + field, "\t"},
		"shown as text":        {user + `<input aria-label=Key name=newPassword oninput=tell(value)>`, "\t"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.serve("inner", field)
			r.serve("user", user)
			r.open(c.page)
			r.click("User")
			equal(t, "Password, for the user's name", r.inspect("type", "text", "ada"+c.move).Password, false)
			keys := strings.NewReplacer("\t", "Tab", "\n", "Return").Replace(c.move) + " x"
			equal(t, "Password, for keys", r.inspect("key", "text", keys).Password, true)
			typing := r.inspect("type", "text", "ada"+c.move+"x")
			equal(t, "Password, for typing", typing.Password, true)
			typing.approve()
			r.wantHeard("x")
			equal(t, "Password, for a held key", r.inspect("hold_key", "text", "y", "duration", 0.1).Password, true)
			equal(t, "Password, for a value", r.inspect("form_input", "ref", r.ref("Key"), "value", "y").Password, true)
		})
	}
}

func TestTextForOtherFieldsOfASignInPageIsNoPassword(t *testing.T) {
	r := newRig(t)
	r.open(`<input aria-label=First><input aria-label=Last name=password_hint><input type=password aria-label=Key>`)
	equal(t, "Password", r.inspect("type", "ref", r.ref("First"), "text", "Ada\tLovelace").Password, false)
}

func TestShownPasswordInAShadowRootStaysDots(t *testing.T) {
	r := newRig(t)
	r.open(`<div id=box></div><script>const root = box.attachShadow({mode: 'closed'});
		root.innerHTML = '<input type=password aria-label=Key value=plum-Tree-88><button>Show</button>';
		root.lastChild.onclick = () => { root.firstChild.type = 'text'; setTimeout(() => tell(getComputedStyle(root.firstChild).webkitTextSecurity)) }</script>`)
	r.lacks(r.click("Show").Text, "plum")
	r.awaitHeard("disc")
}
