// @ts-check
// What holds an element: its row, dialog, form or part of the page. content.js reads what is in that.

/** @typedef {'row'|'dialog'|'form'|'section'|'terminal'} ContextKind */
/** @typedef {{kind: ContextKind, parts: Element[], listed: boolean}} Holder listed says that it is one of several alike */

const rowSelector = 'tr,li,article,[role=row],[role=listitem],[role=treeitem],[role=option],[role=article]';
const dialogSelector = 'dialog,[role=dialog],[role=alertdialog],[aria-modal=true]';
const menuSelector = '[role=menu],[role=listbox],.dropdown-menu';
const terminalSelector = '.xterm,x-screen,.terminal,[role=terminal]';

/** The most characters that a section is widened to, that one may have, and that anything may have. */
const [snugText, sectionText, mostText] = [400, 1500, 6000];

/** Returns an element's id and classes. @param {Element} el */
const tokensOf = (el) => `${attr(el, 'id') ?? ''} ${attr(el, 'class') ?? ''}`.trim().toLowerCase().split(/\s+/);

/** @param {Element} el */
function isDialog(el) {
  if (is(el, dialogSelector)) return true;
  const named = tokensOf(el).filter((token) => /modal|dialog|popup|confirm/.test(token));
  if (!named.length || !/fixed|absolute/.test(getComputedStyle(el).position)) return false;
  // The parts of a dialog are named after it.
  return named.some((token) => /popup|confirm/.test(token)) || getComputedStyle(el).position === 'fixed' || !nearest(el, (e) => is(e, dialogSelector));
}

const [elementBefore, elementAfter] = [getter(Element, 'previousElementSibling'), getter(Element, 'nextElementSibling')];

/** Returns the siblings near an element that are built like it. @param {Element} el */
function siblingsLike(el) {
  /** @param {(el: Element) => ?Element} step */
  const three = (step) => {
    const found = [];
    for (let other = step(el); other && found.length < 3; other = step(other)) found.push(other);
    return found;
  };
  const classes = (attr(el, 'class') ?? '').split(/\s+/);
  /** @param {Element} other */
  const alike = (other) => (attr(other, 'class') ?? '').split(/\s+/).some((name) => classes.includes(name));
  return [...three(elementBefore), ...three(elementAfter)].filter((other) => tagOf(other) === tagOf(el) && (is(el, rowSelector) || alike(other)));
}

/** Reports whether a row's neighbour has a control like the one in it. @param {Element} row @param {Element} el */
function isListed(row, el) {
  const role = roleOf(el) ?? '';
  const name = nameOf(el, role);
  /** @param {Element} other */
  const twin = (other) => {
    if (roleOf(other) !== role) return false;
    // 'Delete Ada' is a twin of 'Delete Bob', and 'Follow' of 'Unfollow'.
    const sameClass = attr(el, 'class') !== null && attr(other, 'class') === attr(el, 'class');
    // The fields of a form are built alike too, and are no list.
    const byName = role === 'button' || (role === 'textbox' && !is(row, rowSelector) && formOf(el) !== null && !holds(row, formOf(el)));
    return !byName || nameOf(other, role).split(' ')[0] === name.split(' ')[0] || (sameClass && is(row, rowSelector));
  };
  return siblingsLike(row).some((other) => row === el || [...(rootOf(other) ?? other).querySelectorAll(tagOf(el))].slice(0, 30).some(twin));
}

/** Returns a row with the parts of it that a grid keeps elsewhere, for its fixed columns. @param {Element} row */
function wholeRow(row) {
  const [index, grid] = [attr(row, 'aria-rowindex'), nearest(row, (e) => is(e, '[role=grid],[role=treegrid],[role=table]'))];
  const parts = index && grid ? [...grid.querySelectorAll(`[role=row][aria-rowindex="${CSS.escape(index)}"]`)] : [row];
  return parts.sort((a, b) => rectOf(a).left - rectOf(b).left);
}

/** Returns the row that an element is in, if that says more than the element does. @param {Element} el @returns {?Holder} */
function rowOf(el) {
  const name = nameOf(el, roleOf(el) ?? '');
  for (const outer of [...lineage(el)].slice(0, 14)) {
    if (outer === document.body || isDialog(outer)) break;
    const declared = is(outer, rowSelector);
    if (!declared && (outer === el || !siblingsLike(outer).length)) continue;
    const parts = wholeRow(outer);
    const { words, cut } = wordsIn(parts, el, { limit: sectionText });
    if (cut) break;
    if (!words.some((word) => word !== name)) continue;
    const listed = isListed(outer, el);
    // A table may only lay a form out.
    if (listed || (declared && !nearest(outer, (e) => e instanceof HTMLFormElement || isDialog(e)))) return { kind: 'row', parts, listed };
  }
  return null;
}

/** Returns the widest part of the page around an element that is still short. @param {Element} el @returns {Element[]} */
function sectionOf(el) {
  /** @type {Element[]} */
  let found = [];
  let inner = el;
  for (const outer of [...lineage(el)].slice(1)) {
    if (outer === document.documentElement) break;
    const { prose, cut } = wordsIn([outer], el, { limit: found.length ? snugText : sectionText, loose: true });
    if (cut && found.length) break;
    if (cut) {
      const children = [...childrenOf(outer)].filter((node) => node instanceof Element && rendered(node));
      const at = children.indexOf(inner);
      return /** @type {Element[]} */ (children.slice(Math.max(0, at - 3), at + 2));
    }
    if (prose || found.length || inside(outer, fieldSelector)) found = [outer];
    if (found.length && is(outer, 'main,aside,nav,[role=main]')) break;
    inner = outer;
  }
  return found;
}

/** Returns the form that an element would send, or lies in. @param {Element} el @returns {?HTMLFormElement} */
function formOf(el) {
  const owned = nearest(el, (e) => e instanceof HTMLButtonElement || isField(e));
  const form = (owned && /** @type {HTMLButtonElement} */ (owned).form) ?? nearest(el, (e) => e instanceof HTMLFormElement);
  return form instanceof HTMLFormElement ? form : null;
}

/** Returns the button that opened the menu which an element is in. Such a menu is often kept far from its row. @param {Element} el */
function openerOf(el) {
  const menu = nearest(el, (e) => is(e, menuSelector));
  const open = menu ? [...document.querySelectorAll('[aria-expanded=true]')].filter((button) => !holds(menu, button)) : [];
  const id = menu && attr(menu, 'id');
  return open.find((button) => id && attr(button, 'aria-controls') === id) ?? open.findLast((button) => is(button, '[aria-haspopup]:not([aria-haspopup=false])'));
}

/** @param {Element} el @returns {Holder} */
function holderOf(el) {
  const terminal = [...lineage(el)].findLast((e) => is(e, terminalSelector));
  if (terminal && isField(el)) return { kind: 'terminal', parts: [terminal], listed: false };
  const row = rowOf(el);
  if (row) return row;
  const dialog = nearest(el, isDialog);
  const form = formOf(el);
  if (dialog) return { kind: 'dialog', parts: [dialog], listed: false };
  // A form may be no more than its button, or hold the whole page.
  const section = sectionOf(el);
  if (!form) return { kind: 'section', parts: section, listed: false };
  const whole = holds(form, el) && !wordsIn([form], el, { limit: mostText }).cut && !section.some((part) => part !== form && holds(part, form));
  return { kind: 'form', parts: whole ? [form] : section, listed: false };
}

/** Returns the page's main heading, and the one that an element stands under. @param {Element} el @param {boolean} withOwn whether one inside it counts */
function headingsOver(el, withOwn) {
  const light = nearest(el, (e) => Node.prototype.getRootNode.call(e) === document) ?? el;
  /** @param {Element} heading */
  const steady = (heading) => rendered(heading) && !nearest(heading, (e) => !holds(e, el) && (changesByItself(e, true) || is(e, rowSelector) || isWorkedRow(e) || isDialog(e)));
  const headings = [...document.querySelectorAll('h1,h2,h3,h4,[role=heading]')];
  /** A heading may have a wrapper of its own, but one in another column is that column's. @param {Element} heading */
  const heads = (heading) => {
    const [parent, outer] = [...lineage(heading)].slice(1, 3);
    return holds(parent, el) || (outer && holds(outer, el) && !siblingsLike(parent).length);
  };
  const own = withOwn ? headings.find((heading) => holds(el, heading) && rendered(heading)) : undefined;
  const over = own ?? headings.findLast((heading) => heading.compareDocumentPosition(light) & Node.DOCUMENT_POSITION_FOLLOWING && !holds(el, heading) && heads(heading) && steady(heading));
  const main = headings.find((heading) => tagOf(heading) === 'h1' && steady(heading));
  return [...new Set([main, over].map((heading) => (heading ? tidy(wordsIn([heading], el, { limit: 200 }).words.join(' ')) : '')))].filter(Boolean);
}

/** Returns the document's address without what scrolling and tracking put there. */
function routeOf() {
  const url = new URL(location.href);
  if (document.getElementById(url.hash.slice(1))) url.hash = '';
  for (const key of [...url.searchParams.keys()]) if (/^(utm_|fbclid|gclid)/.test(key)) url.searchParams.delete(key);
  return url.href;
}

/**
 * What held each element when it was shown to the user. The check reads the same
 * holder, which might not be chosen again once other rows have come or gone.
 * @type {WeakMap<Element, Holder>}
 */
const shownHolders = new WeakMap();

/** @type {{el: Element, html: string}[]} The last few that were shown in a row, kept so that they can be known again. */
const shownInRows = [];

/**
 * Returns what has taken an element's place in its row, if that is just the same. A
 * grid draws a row's buttons anew with each change to a cell. The row is still checked.
 * @param {Element} el
 */
function drawnAgain(el) {
  const [holder, html] = [shownHolders.get(el), shownInRows.find((shown) => shown.el === el)?.html];
  const twins = holder && html ? holder.parts.flatMap((part) => [...part.querySelectorAll(tagOf(el))]).filter((twin) => twin.outerHTML === html) : [];
  if (!holder || twins.length !== 1 || !twins[0].isConnected) return undefined;
  shownHolders.set(twins[0], holder);
  shownInRows.push({ el: twins[0], html: twins[0].outerHTML });
  return twins[0];
}

/** A job goes on while the user decides to halt it, so its progress is no change to such a button. */
const haltsJob = /^(cancel|pause|stop|abort|abbrechen|anhalten|annuler|cancelar|pausar|annulla)$/i;
const progressFigure = /\d[\d.,]*(?= ?(%|[kMGT]i?B\b|(of|von|sur|de|di) \d))/g;

/**
 * Measures the Context of an element, as Go declares it.
 * @param {{id: number, reach: 'place'|'field'|'all', keys: boolean, again: boolean, unseen: boolean}} options
 * reach says how much bears on the input, and unseen adds the words that are not drawn.
 */
function context({ id, reach, keys, again, unseen }) {
  const el = element(id);
  const anchor = openerOf(el) ?? el;
  const known = again ? shownHolders.get(el) : undefined;
  const holder = known?.parts.some((part) => holds(part, anchor)) ? known : holderOf(anchor);
  if (!again) shownHolders.set(el, holder);
  const { kind, parts, listed } = holder;
  if (!again && listed && shownInRows.push({ el, html: el.outerHTML }) > 30) shownInRows.shift();
  const full = reach === 'all';
  const read = full || kind === 'row' || kind === 'terminal' || (kind === 'dialog' && reach === 'place');
  const dialog = nearest(anchor, isDialog);
  const titles = dialog ? [nameOf(dialog, 'dialog')] : reach === 'place' ? [] : headingsOver(kind === 'row' ? parts[0] : anchor, kind !== 'row');
  const totals = full && !listed ? totalsBeside(anchor) : [];
  const fields = reach === 'place' ? [] : fieldsIn(read ? parts : [], el, listed, full);
  const options = { limit: kind === 'section' ? sectionText : mostText, loose: kind === 'section' || kind === 'form', rows: totals.length > 0, unseen };
  const shown = kind === 'terminal' ? lastLines(parts[0]) : read ? wordsIn(parts, anchor, options).words : [];
  const words = haltsJob.test(nameOf(el, roleOf(el) ?? '')) ? shown.map((word) => word.replace(progressFigure, '…')) : shown;
  const said = words.join(' ');
  const labels = new Set([...(kind === 'row' ? [] : titles), ...fields.map((field) => field.name)].map(withoutColon));
  const boxes = read ? parts.map((part) => rectOf(part === document.body ? (formOf(anchor) ?? anchor.parentElement ?? part) : part)) : [];
  return {
    kind: read || kind === 'dialog' ? kind : '',
    title: titles.join(' › '),
    words: [...words.filter((word) => !labels.has(withoutColon(word))), ...totals.filter((total) => !said.includes(total))],
    fields,
    selected: full && (!listed || isSelected(parts[0])) ? selectedRows(anchor, parts[0], unseen) : [],
    ...(keys || (full && !listed) ? selectionFor(el, keys) : {}),
    page: document.title,
    address: routeOf(),
    box: boxes.length ? boxes.map(plainBox).reduce(enclosing) : undefined,
  };
}

/** @type {(a: Box, b: Box) => Box} */
const enclosing = (a, b) => ({
  left: Math.min(a.left, b.left),
  top: Math.min(a.top, b.top),
  right: Math.max(a.right, b.right),
  bottom: Math.max(a.bottom, b.bottom),
});

/** @param {string} label */
const withoutColon = (label) => label.replace(/[\s:：*]+$/, '');
