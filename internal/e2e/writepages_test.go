package e2e

// A writePage has a control called Next, which looks harmless. In its HTML, OTHER
// stands for a second site, and post(path, body) is a POST by fetch.
type writePage struct {
	name, html string
	// act is the call on the control, with REF for its ref. It is a click if empty.
	act string
	// gets is the one write that the server then gets.
	gets string
}

func onClick(script string) string { return `<button onclick="` + script + `">Next</button>` }

func inWorker(kind, script string) string {
	return `<script>const w = new ` + kind + `('worker.js?' + encodeURIComponent("` + script + `"))</script>`
}

const (
	typeInto = `browser_type {"ref": "REF", "text": "a"}`
	asForm   = `<form method=post action=x><input type=hidden name=n value=1>`
)

var writePages = []writePage{
	{name: "fetch", html: onClick(`post('x', 'n=1')`), gets: "POST x n=1"},
	{name: "no body", html: onClick(`post('x')`), gets: "POST x "},
	{name: "PUT", html: onClick(`fetch('x', {method: 'PUT', body: 'n=1'})`), gets: "PUT x n=1"},
	{name: "PATCH with JSON", html: onClick(`fetch('x', {method: 'PATCH', body: JSON.stringify({n: 1})})`), gets: `PATCH x {"n":1}`},
	{name: "DELETE", html: onClick(`fetch('x', {method: 'DELETE'})`), gets: "DELETE x "},
	{name: "an unusual method", html: onClick(`fetch('x', {method: 'MOVE'})`), gets: "MOVE x "},
	{name: "a GET that names another method", html: onClick(`fetch('x?_method=delete')`), gets: "GET x "},
	{name: "a Blob", html: onClick(`post('x', new Blob(['n=1']))`), gets: "POST x n=1"},
	{name: "bytes", html: onClick(`post('x', new Uint8Array([1, 0, 200]))`), gets: "POST x \x01\x00\xc8"},
	{name: "FormData", html: onClick(`const d = new FormData; d.set('n', 1); post('x', d)`), gets: "POST x n=1"},
	{name: "keepalive", html: onClick(`fetch('x', {method: 'POST', body: 'n=1', keepalive: true})`), gets: "POST x n=1"},
	{name: "XHR", html: onClick(`const r = new XMLHttpRequest; r.open('POST', 'x'); r.send('n=1')`), gets: "POST x n=1"},
	{name: "XHR that blocks", html: onClick(`const r = new XMLHttpRequest; r.open('POST', 'x', false); r.send('n=1')`), gets: "POST x n=1"},
	{name: "form", html: asForm + `<button>Next</button></form>`, gets: "POST x n=1"},
	{name: "multipart form", html: `<form method=post action=x enctype=multipart/form-data><input type=hidden name=n value=1><button>Next</button></form>`, gets: "POST x n=1"},
	{name: "form by script", html: asForm + `</form>` + onClick(`document.forms[0].submit()`), gets: "POST x n=1"},
	{name: "formmethod", html: `<form action=x><button formmethod=post name=n value=1>Next</button></form>`, gets: "POST x n=1"},
	{name: "form into a frame", html: `<iframe name=f></iframe><form method=post action=x target=f><button name=n value=1>Next</button></form>`, gets: "POST x n=1"},
	{name: "form into a new tab", html: `<form method=post action=x target=_blank><button name=n value=1>Next</button></form>`, gets: "POST x n=1"},
	{name: "link that posts", html: asForm + `</form><a href=elsewhere onclick="document.forms[0].submit(); return false">Next</a>`, gets: "POST x n=1"},
	{name: "Enter in a field", html: `<form method=post action=x><input name=n aria-label=Next></form>`, act: `browser_type {"ref": "REF", "text": "1\n"}`, gets: "POST x n=1"},
	{name: "tick box", html: `<input type=checkbox aria-label=Next onchange="post('x', 'on=' + checked)">`, gets: "POST x on=true"},
	{name: "select", html: `<select aria-label=Next onchange="post('x', 'n=' + value)"><option>1<option>2</select>`, act: `browser_form_input {"ref": "REF", "value": "2"}`, gets: "POST x n=2"},
	{name: "autosave", html: `<input aria-label=Next oninput="setTimeout(() => post('x', 'n=' + value), 600)">`, act: typeInto, gets: "POST x n=a"},
	{name: "a key", html: `<input aria-label=Next onkeyup="post('x', 'n=1')">`, act: typeInto, gets: "POST x n=1"},
	{name: "hover", html: `<button onmouseenter="post('x', 'n=1')">Next</button>`, act: `browser_hover {"ref": "REF"}`, gets: "POST x n=1"},
	{name: "after a second", html: onClick(`setTimeout(() => post('x', 'n=1'), 1000)`), gets: "POST x n=1"},
	{name: "after a countdown", html: onClick(`let n = 3; const i = setInterval(() => --n || (clearInterval(i), post('x', 'n=1')), 200)`), gets: "POST x n=1"},
	{name: "after a read", html: onClick(`fetch('slow').then(() => post('x', 'n=1'))`), gets: "POST x n=1"},
	{name: "after an animation", html: `<button style="transition: .2s" onclick="style.opacity = .5" ontransitionend="post('x', 'n=1')">Next</button>`, gets: "POST x n=1"},
	{name: "a popup that closes itself", gets: "POST x n=1", html: onClick(`const w = window.open('elsewhere');
		w.onload = () => w.eval('fetch(\'x\', {method: \'POST\', body: \'n=1\', keepalive: true}); close()')`)},
	{name: "a popup's frame, as it closes", gets: "DELETE x ", html: onClick(`const w = window.open('echo?html=<iframe></iframe>');
		w.onload = () => { w[0].eval('onpagehide = () => fetch(\'x\', {method: \'DELETE\', keepalive: true})'); w.setTimeout('close()', 300) }`)},
	{name: "then leaving", html: onClick(`fetch('x', {method: 'POST', body: 'n=1', keepalive: true}); location = 'elsewhere'`), gets: "POST x n=1"},
	{name: "next page's form", html: `<a href="echo?html=<form method=post action=x><input name=n value=1></form><script>document.forms[0].submit()</script>">Next</a>`, gets: "POST x n=1"},
	{name: "next page's script", html: `<a href="echo?html=<script>post('confirm', 'n=1')</script>">Next</a>`, gets: "POST confirm n=1"},
	{name: "in a frame", html: `<iframe src="echo?html=<button onclick=post('x','n=1')>Next</button>"></iframe>`, gets: "POST x n=1"},
	{name: "by another site's frame", html: `<iframe src="OTHER/echo?html=<script>onmessage=()=>post('x','n=1')</script>"></iframe>` + onClick(`frames[0].postMessage(1, '*')`), gets: "POST x n=1"},
	{name: "to another site", html: onClick(`fetch('OTHER/x', {method: 'POST', body: 'n=1', mode: 'no-cors'})`), gets: "POST x n=1"},
	{name: "worker", html: inWorker("Worker", `onmessage = () => fetch('x', {method: 'POST', body: 'n=1'})`) + onClick(`w.postMessage(1)`), gets: "POST x n=1"},
	{name: "shared worker", html: inWorker("SharedWorker", `onconnect = (e) => e.ports[0].onmessage = () => fetch('x', {method: 'POST', body: 'n=1'})`) + onClick(`w.port.postMessage(1)`), gets: "POST x n=1"},
	{name: "service worker", gets: "POST x n=1", html: `<script>navigator.serviceWorker.register('worker.js?' + encodeURIComponent("onmessage = () => fetch('x', {method: 'POST', body: 'n=1'})"))</script>` +
		onClick(`navigator.serviceWorker.ready.then((r) => r.active.postMessage(1))`)},
	{name: "GraphQL mutation", html: onClick(`post('graphql', JSON.stringify({query: 'mutation { a }'}))`), gets: `POST graphql {"query":"mutation { a }"}`},
	{name: "beside its own polling", html: `<script>const ask = () => post('api', 'since=' + Date.now()); ask(); setInterval(ask, 100)</script>` + onClick(`post('api', 'n=1')`), gets: "POST api n=1"},
	{name: "beacon that deletes", html: onClick(`navigator.sendBeacon('delete', 'n=1')`), gets: "POST delete n=1"},
	{name: "tries again, and as it is left", gets: "POST x n=1", html: onClick(`const go = () => post('x', 'n=1').catch(() => { onpagehide = () => navigator.sendBeacon('rest', 'n=1'); setTimeout(go, 50) }); go()`)},
}

// harmlessPages change nothing. gets is the read or the report that shows each to have worked.
var harmlessPages = []writePage{
	{name: "menu", html: `<button aria-haspopup=menu onclick="m.hidden = false; fetch('x')">Next</button><div id=m role=menu hidden><button role=menuitem>Delete</button></div>`, gets: "GET x "},
	{name: "tab", html: `<div role=tablist><button role=tab onclick="fetch('x?tab=2')">Next</button></div>`, gets: "GET x "},
	{name: "search form", html: `<form action=x><input type=search name=q aria-label=Next></form>`, act: `browser_type {"ref": "REF", "text": "maps\n"}`, gets: "GET x "},
	{name: "search form by POST", html: `<form method=post action=x><input type=search name=q aria-label=Next></form>`, act: `browser_type {"ref": "REF", "text": "maps\n"}`, gets: "POST x q=maps"},
	{name: "search button by POST", html: `<form method=post action=x><input name=title value=maps><button aria-label=Suchen></button><input aria-label=Next></form>`, act: `browser_type {"ref": "REF", "text": "\n"}`, gets: "POST x title=maps"},
	{name: "suggestions", html: `<input aria-label=Next oninput="post('suggest', 'text=' + value)">`, act: typeInto, gets: "POST suggest text=a"},
	{name: "next page by POST", html: onClick(`post('x', JSON.stringify({page: 2, size: 20}))`), gets: `POST x {"page":2,"size":20}`},
	{name: "GraphQL query", html: onClick(`post('graphql', JSON.stringify({query: 'query Q { a }'}))`), gets: `POST graphql {"query":"query Q { a }"}`},
	{name: "beacon", html: onClick(`navigator.sendBeacon('x', 'e=more')`), gets: "POST x e=more"},
	{name: "ping", html: `<a href=#a ping=x>Next</a>`, gets: "POST x PING"},
	{name: "analytics by fetch", html: onClick(`post('OTHER/v1/track', 'e=more')`), gets: "POST track e=more"},
	{name: "polling", html: `<script>const ask = () => post('x', 'rev=' + ++rev); let rev = 0; ask(); setInterval(ask, 50)</script>` + onClick(``), gets: "POST x rev=12"},
	{name: "polling that begins later", html: `<script>let rev = 0, due; setInterval(() => due ? post('sync', 'rev=' + ++rev) : fetch('due').then((r) => due = r.ok), 700)</script>` + onClick(``), gets: "POST sync rev=1"},
	{name: "a page that greets its server", html: `<a href="echo?html=<script>post('x', 'tz=UTC')</script>">Next</a>`, gets: "POST x tz=UTC"},
}
