// Putting values into fields.

/** Returns the field that a wrapper or label stands for, or else the element. @param {{id: number}} options */
function field({ id }) {
  let el = element(id);
  if (el instanceof HTMLLabelElement && el.control) el = el.control;
  el = codeFieldOf(el) ?? el;
  if (!isField(el) && !isEditor(el) && !(el instanceof HTMLSelectElement) && !toggleRoles.has(declaredRole(el))) {
    const within = [...(rootOf(el) ?? el).querySelectorAll('input:not([type=hidden],[aria-hidden=true]),textarea,select,[contenteditable]')];
    if (within.length === 1) el = within[0];
  }
  return spotOf(el);
}

/**
 * Gives a field the focus. One that had it keeps its caret, unless that is only where a click of ours put it.
 * @param {{id: number, selectAll: boolean, clicked: boolean}} options
 */
function enter({ id, selectAll, clicked }) {
  const el = element(id);
  const had = focused() === el && document.hasFocus();
  if (!had) el.focus({ preventScroll: true });
  if (focused() !== el) return false;
  if (codeEditorOf(el)) return true; // which keeps a selection of its own
  if (selectAll && isField(el)) el.select();
  else if (selectAll) getSelection().selectAllChildren(el);
  else if (!had || clicked) getSelection().modify('move', 'forward', 'documentboundary');
  return true;
}

/** Returns what a field has, as Go's Holding. @param {{id: number}} options */
function holding({ id }) {
  const el = element(id);
  const role = roleOf(el);
  const chosen = el instanceof HTMLSelectElement && choicesOf(el).filter(({ option }) => option.selected).map(({ label }) => label).join(', ');
  return { value: chosen || valueOf(el, role), checked: isChecked(el), focused: focused() === el, hidden: isPassword(el) || concealed.has(el) };
}

/** @param {Element} el */
function announce(el) {
  el.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  el.dispatchEvent(new Event('change', { bubbles: true }));
}

/**
 * Returns the options of a native select that a value names.
 * @param {HTMLSelectElement} el @param {string} value
 */
function optionsNamed(el, value) {
  const choices = choicesOf(el);
  const named = (text) =>
    choices.find(({ label }) => label === tidy(text)) ??
    choices.find(({ label }) => fold(label) === fold(tidy(text))) ??
    choices.find(({ option }) => option.value === text && !choices.some((other) => other.option !== option && other.option.value === text));
  // A label may have a comma of its own, so the longest that fits is taken.
  const several = (parts) => {
    const count = parts.findLastIndex((_, i) => named(parts.slice(0, i + 1).join())) + 1;
    return !parts.length ? [] : count ? [named(parts.slice(0, count).join()), ...several(parts.slice(count))] : [null];
  };
  const chosen = el.multiple ? several(value.split(',')) : [named(value)];
  return chosen.every(Boolean) ? chosen : null;
}

/**
 * Sets a native select, or a field such as a date, which no key sets the same
 * way everywhere. With dryRun it only says whether the value would do.
 * @param {{id: number, value: string, dryRun: boolean}} options
 * @returns {{ok: boolean, wanted?: string}}
 */
function assign({ id, value, dryRun }) {
  const el = element(id);
  if (el instanceof HTMLSelectElement) {
    const chosen = optionsNamed(el, value);
    if (!chosen) return { ok: false, wanted: clip(choicesOf(el).map(({ label }) => label).join(', '), 3000) };
    if (dryRun) return { ok: true, wanted: chosen.map(({ label }) => label).join(', ') };
    el.focus({ preventScroll: true });
    for (const option of el.options) option.selected = chosen.some((choice) => choice.option === option);
  } else {
    const trial = el.cloneNode();
    trial.value = value;
    if (trial.value.toLowerCase() !== value.toLowerCase()) {
      const forms = { date: '2031-12-24', time: '13:45', 'datetime-local': '2031-12-24T13:45', month: '2031-12', week: '2031-W52', color: '#ff8800' };
      return { ok: false, wanted: forms[el.type] ?? `${el.min || 0} to ${el.max || 100} in steps of ${el.step || 1}` };
    }
    if (dryRun) return { ok: true };
    el.focus({ preventScroll: true });
    el.value = value;
  }
  announce(el);
  return { ok: true };
}

/** Lists the options that a custom select now shows. @param {{id: number}} options */
function offered({ id }) {
  const el = element(id);
  const listID = (attr(el, 'aria-controls') ?? attr(el, 'aria-owns') ?? '').split(/\s+/)[0];
  const list = declaredRole(el) === 'listbox' ? el : listID && el.getRootNode().getElementById(listID);
  // Choosing a search box's suggestion would run the search.
  const searches = isField(el) && !el.parentElement?.closest('[role=combobox]') && (el.type === 'search' || el.name === 'q' || nearest(el, (e) => declaredRole(e) === 'search'));
  const options = searches ? [] : walk(list || reachable(), false).filter((item) => item.role === 'option');
  return { lines: options.map((item) => lineOf(item)) };
}

/**
 * Returns the control whose value a wheel over an element could change, with the
 * buttons and the track around it, or null.
 * @param {Element} el
 */
function adjustable(el) {
  const controls = 'input:not([type=hidden],[type=checkbox],[type=radio],[type=button],[type=submit]),select,[role=spinbutton],[role=slider],[role=combobox]';
  const tallest = 80;
  const within = (e) => inside(e, controls) ?? rootOf(e)?.querySelector(controls);
  return [...lineage(el)].findLast((e) => is(e, controls) || (rectOf(e).height <= tallest && e !== document.body && e !== document.documentElement && within(e))) ?? null;
}

/**
 * Scrolls what lies around an element, which hears nothing of it.
 * @param {{id: number, by: Point}} options
 * @returns {boolean} whether anything in this document moved
 */
function scrollAround({ id, by }) {
  const el = element(id);
  // Grids and editors scroll by a listener of their own.
  const outer = [...lineage(adjustable(el) ?? el)][1];
  const wheel = new WheelEvent('wheel', { deltaX: by.x, deltaY: by.y, bubbles: true, cancelable: true, composed: true });
  if (outer && !EventTarget.prototype.dispatchEvent.call(outer, wheel)) return true;
  const scrolls = (e) => is(e, 'select') || /auto|scroll/.test(getComputedStyle(e)[by.x ? 'overflowX' : 'overflowY']);
  return [...[...lineage(el)].filter(scrolls), document.scrollingElement].some((e) => {
    if (!e) return false;
    const [left, top] = [e.scrollLeft, e.scrollTop];
    Element.prototype.scrollBy.call(e, { left: by.x, top: by.y, behavior: 'instant' });
    return e.scrollLeft !== left || e.scrollTop !== top;
  });
}
