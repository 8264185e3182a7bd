// Checks input at the moment it arrives, and tells when the page is at rest.

/** Sends Go a message that keeps its place among the browser's events. @param {object} message */
const signal = (message) => globalThis.chaperoneSignal?.(JSON.stringify(message));

/**
 * What the next input must land on. With no element, none may land in this document.
 * met says that an event has arrived, and served that a whole click or key has.
 * @type {?{el: ?Element, facts: object, keys: boolean, serial: number, until: number, met: boolean, served: boolean, broken: boolean}}
 */
let expected = null;

/** Says how an element differs from what the user was shown, or ''. @param {Element} el @param {object} facts */
function difference(el, facts) {
  const now = factsOf(el);
  const differs = (...keys) => keys.some((key) => (now[key] || '') !== (facts[key] || ''));
  if (differs('role', 'name', 'password')) return 'the element has another name';
  return differs('link', 'form', 'submit') ? 'the element leads somewhere else' : '';
}

/** @param {MouseEvent} event */
function pointerFault(event) {
  const { el, facts, met, served } = expected;
  const hit = () => hitAt({ x: event.clientX, y: event.clientY }) ?? document.documentElement;
  if (!met) return reaches(el, hit()) ? difference(el, facts) : 'another element is under the pointer';
  // The first press of a double click may have put another button under the second.
  if (event.type === 'pointerdown') {
    const next = actionable(hit());
    const { role, kind } = factsOf(next);
    const control = role === 'clickable' || (controlRoles.has(role) && kind !== 'text');
    return control && difference(next, facts) ? 'after the first click, something else is under the pointer' : '';
  }
  // Other elements may begin a drag when pressed, and lay something over the page to hear its end.
  const labelled = !served && /^(button|link)$/.test(facts.role);
  if (labelled && event.type === 'pointerup' && !holds(el, event.composedPath()[0]) && !reaches(el, hit()) && difference(actionable(hit()), facts)) {
    return 'after the press, something else was under the pointer';
  }
  // A press may open a menu, and rename its button for that, but it may not redirect the click.
  if (!/click/.test(event.type) || !el.isConnected) return '';
  const now = factsOf(el);
  if (labelled && now.name !== facts.name && now.expanded === facts.expanded) return 'the element has another name once pressed';
  return now.link !== facts.link || (now.form ?? '') !== facts.form ? 'the element leads somewhere else once pressed' : '';
}

/** A key's own listeners run before it works a form or link, and may have changed which. @param {Element} worked */
function activationFault(worked) {
  const { el, facts } = expected;
  const now = factsOf(worked);
  if (worked !== el && now.kind !== 'text') return !controlRoles.has(declaredRole(worked)) && !now.link && !isFrame(worked) ? '' : 'another element has the keyboard focus';
  return now.link !== facts.link || (now.form ?? '') !== facts.form ? 'the element leads somewhere else once pressed' : '';
}

/** @param {KeyboardEvent|InputEvent} event */
function keyFault(event) {
  const { el, facts, met, served } = expected;
  if (met && event.key === 'Enter' && event.type === 'keypress') return activationFault(focused());
  if (met && event.type !== 'keydown' && event.type !== 'beforeinput') return '';
  const now = focused();
  // An editor may rename a field once it has text.
  if (now === el) return !met || event.key === 'Enter' ? difference(el, met && facts.kind === 'text' ? { ...facts, name: factsOf(el).name } : facts) : '';
  // Pages pass the focus along a row of boxes, as for a code or a card number.
  const next = factsOf(now);
  // A sheet opens a cell's editor as the first key goes down, and that key's character lands there.
  const opened = met && event.isTrusted && event.type === 'beforeinput' && facts.kind === '';
  const flows = (opened || (served && facts.kind === 'text')) && event.key !== 'Enter' && next.kind === 'text' && next.password === facts.password;
  if (flows && concealed.has(el)) concealed.add(now);
  return flows ? '' : 'another element has the keyboard focus';
}

/** Notes that input has arrived, and what is wrong with it, if anything. @param {string} fault @param {Event} [event] */
function arrive(fault, event) {
  const after = expected.el && expected.met ? { pointerdown: 'click', pointerup: 'press', keypress: 'key', beforeinput: 'key', click: expected.keys ? 'key' : undefined }[event?.type] : undefined;
  if (fault || !expected.met) signal({ serial: expected.serial, arrived: true, mismatch: fault ? { reason: fault, after } : undefined });
  expected.met = true;
  expected.broken = fault !== '';
}

/** @param {Event} event */
function inspectEvent(event) {
  if (!expected || !event.isTrusted || performance.now() > expected.until) return;
  const { el, facts, keys, met } = expected;
  // A key that follows a link does so by a click.
  const followed = keys && met && el !== null && event.type === 'click' && event.detail === 0 && facts.link !== '';
  if ((keys === event instanceof MouseEvent && !followed) || (!el && event.type === 'keyup')) return;
  if (!expected.broken) arrive(!el ? 'the input reached another frame' : followed ? activationFault(el) : keys ? keyFault(event) : pointerFault(event), event);
  if (expected.broken) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (/click|keyup|beforeinput/.test(event.type)) {
    expected.served = true;
  }
}

let stirred = false;
const stir = () => {
  stirred = true;
};
const changes = new MutationObserver(stir);

/** Whether addresses for other programs, such as mailto: and tel:, are refused. The browser's question about one blocks all input. */
let webOnly = false;

/** @param {NavigateEvent} event */
function noteNavigation(event) {
  if (event.downloadRequest !== null) return signal({ download: true });
  if (!webOnly || /^(https?|about|blob|data|javascript|chrome[a-z-]*):/.test(event.destination.url)) return;
  event.preventDefault();
  signal({ program: true });
}

/** @param {Event} event */
const notePrint = (event) => event.isTrusted && signal({ print: true });

// Added before the page's own listeners, and again later since document.open drops them.
function listen() {
  const types = 'pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu keydown keypress keyup beforeinput';
  for (const type of types.split(' ')) addEventListener(type, inspectEvent, true);
  addEventListener('beforeprint', notePrint);
  addEventListener('scroll', stir, { capture: true, passive: true });
  globalThis.navigation?.addEventListener?.('navigate', noteNavigation);
}
listen();

// A page that is left keeps its state, and may be returned to.
addEventListener('pagehide', () => (expected = null));

/** Reports whether listeners and timers run here, as they do not in a frame that may have no scripts. */
function awake() {
  let heard = false;
  const target = new EventTarget();
  target.addEventListener('probe', () => (heard = true));
  target.dispatchEvent(new Event('probe'));
  return heard;
}

/** The last two elements that the mouse was checked on. @type {WeakRef<Element>[]} */
let pressed = [];
/** Whether any markup has changed since the last of them. */
let mutated = false;
const mutations = new MutationObserver(() => {
  mutated = true;
  mutations.disconnect();
});

/** @param {Element} el */
function watchAlterations(el) {
  mutations.disconnect();
  [pressed, mutated] = [[new WeakRef(el), ...pressed.slice(0, 1)], false];
  for (const root of new Set([...lineage(el)].map((outer) => Node.prototype.getRootNode.call(outer)))) {
    mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }
}

/**
 * Reports whether the markup has changed, or something near the pressed elements could change its look without that.
 * @param {{reach: number}} options
 */
function altered({ reach }) {
  if (mutated) return true;
  const controls = pressed.map((ref) => ref.deref()).filter((el) => el?.isConnected);
  const areas = controls.map(rectOf);
  const near = (box) => box.width > 0 && areas.some((a) => Math.max(a.left - box.right, box.left - a.right, a.top - box.bottom, box.top - a.bottom) < reach);
  const opaque = (el) => rootOf(el) || is(el, 'canvas,video,iframe,embed,object,select,textarea,input:not([type=button],[type=submit],[type=reset])');
  return [...controls, ...document.querySelectorAll('*')].some((el) => opaque(el) && near(rectOf(el)));
}

/**
 * Starts to check input. It lapses by itself, so that the user's own input is
 * not held up for good if Go goes away.
 * @param {{id: number, facts: object, keys: boolean, serial: number, millis: number}} options
 */
function expect({ id, facts, keys, serial, millis }) {
  listen();
  expected = { el: id ? element(id) : null, facts, keys, serial, until: performance.now() + millis, met: false, served: false, broken: false };
  if (id && !keys) watchAlterations(expected.el);
  if (id && keys && facts.password && expected.el.type !== 'password') mask(expected.el);
  return awake();
}

/** @param {{serial: number}} options */
function release({ serial }) {
  if (expected?.serial === serial) expected = null;
  signal({ serial });
}

/** Reports whether content is sliding or fading. A ripple, a spinner or a hover effect does not count. */
function animating() {
  return document.getAnimations().some(({ playState, effect }) => {
    if (playState !== 'running' || !effect?.target || effect.getComputedTiming().endTime > 2000) return false;
    if (!rawTextOf(effect.target).trim() || nearest(effect.target, (e) => is(e, 'a,button,label,legend'))) return false;
    return effect.getKeyframes().some((frame) => Object.keys(frame).some((key) => /^(opacity|trans|scale|visib|.*eight|top|left|right|bottom)/.test(key)));
  });
}

/** @type {(millis: number, start: (done: () => void) => void) => Promise<void>} */
const within = (millis, start) =>
  new Promise((done) => {
    setTimeout(done, millis); // a hidden frame is never drawn
    start(done);
  });

/** Lets the page draw once, and reports whether it changed meanwhile. @param {{serial: number}} options */
async function breathe({ serial }) {
  stirred = false;
  changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  if (awake()) await within(100, (done) => requestAnimationFrame(() => setTimeout(done)));
  changes.disconnect();
  signal({ serial });
  return stirred || animating();
}

/** Waits for the document to load, and says how far it has got. @param {{millis: number}} options */
async function progress({ millis }) {
  if (awake() && document.readyState !== 'complete') await within(millis, (done) => addEventListener('load', done, { once: true }));
  // Deferred scripts, which draw many a page, have yet to run when parsing ends.
  const started = performance.getEntriesByType('navigation')[0]?.domContentLoadedEventEnd !== 0;
  return document.readyState === 'interactive' && !started ? 'loading' : document.readyState;
}

/** Waits for the document to change. @param {{millis: number}} options */
async function change({ millis }) {
  let observer;
  if (!awake()) return;
  await within(millis, (done) => {
    observer = new MutationObserver(() => requestAnimationFrame(done));
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  });
  observer.disconnect();
}
