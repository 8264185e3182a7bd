// What input on an element would do, and where to aim it.

const formAction = getter(HTMLFormElement, 'action');
const formMethod = getter(HTMLFormElement, 'method');

/** @type {(el: Element) => boolean} */
const isSubmitter = (el) =>
  (el instanceof HTMLButtonElement || el instanceof HTMLInputElement) && (el.type === 'submit' || el.type === 'image') && !!el.form;

/** Returns where a form goes, or '' if it only closes a dialog. @param {HTMLFormElement} form @param {?Element} button */
function destinationOf(form, button) {
  if ((button?.formMethod || formMethod(form)) === 'dialog') return '';
  return button && attr(button, 'formaction') !== null ? button.formAction : formAction(form);
}

/** Returns the address of the link around an element, or '' if that is a mere button. @param {Element} el */
function linkOf(el) {
  const anchor = nearest(el, (e) => is(e, 'a[href],area[href]'));
  const href = anchor && attr(anchor, 'href').trim();
  const url = anchor && href !== '#' ? URL.parse(href, anchor.baseURI) : null;
  return url && url.protocol !== 'javascript:' ? url.href : '';
}

/** Returns the control that a hit on an element works, or else the element. @param {Element} hit */
function actionable(hit) {
  let clickable = null;
  for (const el of lineage(hit)) {
    if (el instanceof HTMLLabelElement && el.control) return el.control;
    if (codeFieldOf(el)) return codeFieldOf(el);
    const role = roleOf(el);
    // A styled part of a real control is not a control of its own.
    if (role === 'clickable') clickable ??= el;
    else if (controlRoles.has(role)) return clickable && !namedByContent.has(role) ? clickable : el;
  }
  return clickable ?? hit;
}

/** Returns the Facts of an element, as Go declares them. @param {Element} el */
function factsOf(el) {
  const whole = el === document.body || el === document.documentElement;
  let role = whole && !isEditor(el) ? 'page' : roleOf(el);
  let name = role && role !== 'page' ? nameOf(el, role) : '';
  if (!role) {
    name = labelOf(el) || (rawTextOf(el).length < 300 ? clip(contentOf(el), 200) : '');
    role = name ? 'text' : 'area';
  }
  const kind = kindOf(el, role);
  const site = location.host || (URL.parse(origin)?.host ?? '');
  const facts = {
    role, name, kind, site,
    // This is false too for an encrypted frame in a page that is not.
    insecure: site !== '' && !isSecureContext,
    password: isPassword(el),
    multiline: kind === 'text' && !(el instanceof HTMLInputElement),
    disabled: isDisabled(el),
    checked: kind === 'toggle' && isChecked(el),
    expanded: attr(el, 'aria-expanded') === 'true' || (kind === 'select' && CSS.supports('selector(:open)') && is(el, ':open')),
    multiple: el.multiple === true,
    number: el instanceof HTMLInputElement && el.type === 'number',
    mixed: kind === 'toggle' && isMixed(el),
    suggests: role === 'combobox' || (attr(el, 'aria-autocomplete') === 'list' && !!el.parentElement?.closest('[role=combobox]')),
    code: codeEditorOf(el) !== null,
    link: linkOf(el),
    shell: nearest(el, (e) => is(e, terminalSelector)) !== null && (isField(el) || !controlRoles.has(role)),
  };
  if (/^(button|link|clickable|menuitem)$/.test(role) && !/\p{L}/u.test(name)) facts.icon = iconOf(el);
  if (role === 'button' || role === 'link') {
    const shown = clip(tidy(el.innerText), 200);
    if (/\p{L}{3}/u.test(shown) && !wordsOf(shown).every((word) => fold(name).includes(word))) facts.shown = shown;
  }
  const submitter = nearest(el, isSubmitter);
  if (submitter) {
    facts.form = destinationOf(submitter.form, submitter);
    facts.submit = nameOf(submitter, 'button');
    facts.submits = true;
  } else if ((isField(el) || el instanceof HTMLSelectElement) && el.form && role !== 'button') {
    const button = [...el.getRootNode().querySelectorAll('button,input')].find((b) => isSubmitter(b) && b.form === el.form);
    facts.form = destinationOf(el.form, button);
    facts.submit = button ? nameOf(button, 'button') : '';
  }
  return facts;
}

/** Returns what is drawn for a control that is itself hidden or a speck. @param {Element} el @returns {Element[]} */
function surfacesOf(el) {
  const roomy = (e) => rendered(e) && rectOf(e).width > 4 && rectOf(e).height > 4;
  const labels = isField(el) || el instanceof HTMLSelectElement ? [...(el.labels ?? [])].filter(roomy) : [];
  if (codeEditorOf(el)) return [codeEditorOf(el)];
  if (roomy(el)) return [el, ...labels];
  if (declaredRole(el) === 'combobox' && rendered(el)) return [nearest(el, roomy) ?? el];
  // An element that has only floating children has no size of its own.
  const parts = [...childrenOf(el)].filter((node) => node instanceof Element && roomy(node));
  return [...labels, ...parts, ...(rendered(el) ? [el] : [])];
}

/** Reports whether a hit works el, and no other control within it. @param {Element} el @param {?Element} hit */
function reaches(el, hit) {
  if (!hit) return false;
  const worked = actionable(hit);
  if (worked === el) return true;
  if (isFrame(hit) && hit !== el) return false;
  const role = roleOf(worked);
  const part = role === 'clickable' && controlRoles.has(declaredRole(el));
  const other = controlRoles.has(role) && !part && !holds(worked, el);
  return !other && (holds(el, hit) || surfacesOf(el).some((surface) => holds(surface, hit)));
}

/** Names what lies over a target, by the dialog or banner that it belongs to. @param {Element} hit @param {Element} el */
function coverOf(hit, el) {
  const apart = [...lineage(hit)].filter((e) => !holds(e, el));
  const cover =
    apart.find((e) => /dialog/.test(declaredRole(e))) ??
    apart.find((e) => /fixed|sticky/.test(getComputedStyle(e).position)) ??
    actionable(hit);
  const role = roleOf(cover);
  return { role: role || 'an element', name: clip((role && nameOf(cover, role)) || labelOf(cover) || contentOf(cover), 80) };
}

/** Returns the link or button that has all the words of a menu's or a list's item, or else the element. @param {Element} el */
function workedPart(el) {
  const role = roleOf(el);
  if (!/^(menuitem|tab|option|treeitem|clickable)$/.test(role)) return el;
  const parts = [...Element.prototype.querySelectorAll.call(el, 'a[href],button')].slice(0, 5);
  return parts.find((part) => rendered(part) && nameOf(part, roleOf(part)) && nameOf(part, roleOf(part)) === nameOf(el, role)) ?? el;
}

/**
 * Finds a point at which a click reaches an element.
 * @param {{id: number, align: ''|ScrollLogicalPosition}} options align scrolls first
 */
function aim({ id, align }) {
  const el = workedPart(element(id));
  const surfaces = surfacesOf(el);
  const facts = factsOf(el);
  if (!surfaces.length) return { id, facts, obstacle: 'hidden' };
  if (align) surfaces[0].scrollIntoView({ block: align, inline: 'center', behavior: 'instant' });
  let cover = null;
  for (const surface of surfaces) {
    for (const rect of surface.getClientRects()) {
      const r = intersect(rect, viewport());
      if (r.right <= r.left || r.bottom <= r.top) continue;
      // The user is to see what they approve, so a sliver at the edge will not do.
      if (!align && r.bottom - r.top < Math.min(rect.height, 40) - 1) continue;
      for (const [fx, fy] of [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.2], [0.5, 0.8], [0.05, 0.1], [0.95, 0.9]]) {
        const point = { x: Math.floor(r.left + (r.right - r.left) * fx), y: Math.floor(r.top + (r.bottom - r.top) * fy) };
        const hit = hitAt(point);
        if (reaches(el, hit)) {
          // Whatever takes the click is what must be named.
          const worked = controlRoles.has(facts.role) ? el : actionable(el);
          return spotOf(worked, point);
        }
        cover ??= hit;
      }
    }
  }
  // A drop-down's frame may lie wholly beneath its search box, which then opens it.
  if (cover && facts.role === 'clickable' && holds(el, cover) && factsOf(cover).kind === 'text') return aim({ id: idOf(cover), align: '' });
  const obstacle = !cover ? 'outside' : holds(el, cover) ? 'filled' : 'covered';
  return { id, facts, box: plainBox(rectOf(surfaces[0])), obstacle, cover: cover ? coverOf(cover, el) : undefined };
}

/** @param {Element} el @param {Point} [point] */
function spotOf(el, point) {
  const box = plainBox(rectOf(surfacesOf(el)[0] ?? el));
  return { id: idOf(el), facts: factsOf(el), point, box, frame: isFrame(el) };
}

/** @param {Point} point */
function at(point) {
  const hit = hitAt(point) ?? document.documentElement; // a scroll bar is no element
  suspect(hit);
  return spotOf(isFrame(hit) ? hit : actionable(hit), point);
}

function focus() {
  suspect(focused());
  return spotOf(focused());
}

/**
 * Says where a frame's own coordinates lie in this document, and what covers a
 * point of them.
 * @param {{id: number, point: ?Point}} options
 */
function frameView({ id, point }) {
  const el = element(id);
  const rect = rectOf(el);
  const style = getComputedStyle(el);
  const scale = el.offsetWidth ? rect.width / el.offsetWidth : 1;
  const x = rect.left + (el.clientLeft + parseFloat(style.paddingLeft)) * scale;
  const y = rect.top + (el.clientTop + parseFloat(style.paddingTop)) * scale;
  const view = { origin: { x, y }, scale, box: plainBox(rect) };
  const hit = point ? hitAt({ x: x + point.x * scale, y: y + point.y * scale }) : el;
  if (hit === el) return view;
  return hit ? { ...view, obstacle: 'covered', cover: coverOf(hit, el) } : { ...view, obstacle: 'outside' };
}

/**
 * Guesses which elements Tab reaches from one, in order and round to the start.
 * @param {{id: number, steps: number[]}} options steps count presses, backwards if negative
 */
function tabStops({ id, steps }) {
  const from = element(id);
  const stops = [...new Set(walk(reachable(), false).map((item) => item.el))]
    .filter((el) => el === from || ((el.tabIndex >= 0 || isEditor(el)) && !is(el, ':disabled')))
    .filter((el, _, all) => {
      if (!is(el, 'input[type=radio][name]')) return true;
      // A group of radio buttons is one stop.
      const group = all.filter((other) => is(other, 'input[type=radio]') && other.name === el.name && other.form === el.form);
      return el === (group.find((radio) => radio === from) ?? group.find((radio) => radio.checked) ?? group[0]);
    });
  const rank = (el) => (el.tabIndex > 0 ? el.tabIndex : Number.MAX_SAFE_INTEGER);
  stops.sort((a, b) => rank(a) - rank(b));
  const start = stops.indexOf(from);
  return steps.map((step) => {
    const el = stops.at((start < 0 && step < 0 ? step : start + step) % stops.length);
    return el ? { id: idOf(el), facts: factsOf(el), frame: isFrame(el) } : {};
  });
}
