// @ts-check
// What a row, a dialog or a form says and holds, for context.js.

const fieldSelector = 'input,textarea,select,[contenteditable]:not([contenteditable=false]),[role=combobox],[role=checkbox],[role=switch],[role=spinbutton],[role=slider]';
const buttonSelector = 'button,summary,[role=button],input[type=submit],input[type=button],a[href="#"],a[href^="javascript:"],a[onclick]:not([href])';
const money = /\p{Sc}\s?\d|\d\s?(\p{Sc}|[A-Z]{3}\b|kr\b|zł|Kč|Ft\b|lei\b|руб|грн|лв|元|円|원)|\b[A-Z]{3}\s?\d|\d[.,]\d\d(?![\d.,])/u;
/** A line that only tells who else is there. */
const presence = /^.{0,40}\b(is|are) (typing|viewing|watching|looking at)\b.{0,30}$/i;

/**
 * Reports whether an element is a clock, a spinner, an advert or the like.
 * @param {Element} el @param {boolean} loose whether the page's margins count too, as they do outside rows and dialogs
 */
function changesByItself(el, loose) {
  if (is(el, 'marquee,progress,iframe,[role=timer],[role=marquee],[role=progressbar],[role=tooltip]')) return true;
  const tokens = tokensOf(el);
  if (tokens.some((token) => /^(ads?|ad[-_](banner|slot|unit|box|container)|advert\w*|adsbygoogle|sponsor(ed)?|clock|timer|countdown|spinner|tooltip|toast)$/.test(token))) return true;
  if (!loose) return false;
  const reports = tokens.some((token) => /autosav|(draft|save|sync)[-_]*(status|state|indicator)|(char|word)s?[-_]*count/.test(token));
  if (reports || is(el, 'output,[role=status],[role=log],[aria-live=polite]')) return !money.test(rawTextOf(el));
  return is(el, 'aside,nav,[role=navigation],[role=complementary],[role=banner],[role=contentinfo],body>footer') || tokens.some((token) => /^(banner|carousel|ticker|promo)$/.test(token));
}

/** Reports whether an element is one of a list's rows, which are worked one by one. @param {Element} el */
function isWorkedRow(el) {
  const declared = is(el, rowSelector);
  if (declared && (is(el, '[role=row],[role=option],[role=treeitem]') || (el.parentElement?.childElementCount ?? 0) > 12)) return true;
  const controls = declared ? `${buttonSelector},a[href],input[type=checkbox]` : buttonSelector;
  if (!(declared || is(el, 'div,p,form')) || !inside(el, controls)) return false;
  const label = inside(el, controls)?.textContent;
  return siblingsLike(el).some((other) => inside(other, controls) && (declared || inside(other, controls)?.textContent === label));
}

/**
 * Returns the text that parts of the page show, a piece for each block or cell.
 * @param {Element[]} parts
 * @param {Element} el the element that they are read for
 * @param {{limit: number, loose?: boolean, rows?: boolean, unseen?: boolean}} options rows keeps the rows of lists, as of a basket
 * @returns {{words: string[], prose: boolean, cut: boolean}} prose says that not all of it is links
 */
function wordsIn(parts, el, { limit, loose = false, rows = false, unseen = false }) {
  /** @type {string[]} */
  const words = [];
  const around = new Set(lineage(el));
  let [run, room, visits, prose] = ['', unseen ? 4 * limit : limit, 5000, false];
  const endRun = () => {
    const text = tidy(run);
    if (/[\p{L}\p{N}\p{S}]/u.test(text.replaceAll('|', '')) && !(loose && presence.test(text))) words.push(clip(text, Math.max(room, 80)));
    [room, run] = [room - text.length, ''];
  };
  /** @param {Element} node */
  const skipped = (node) => {
    if (unseenTags.has(tagOf(node)) || is(node, `${buttonSelector},${fieldSelector}`) || (node instanceof HTMLLabelElement && node.control)) return true;
    if (node === el) return is(node, 'a,[role=link],[role=menuitem]');
    if (around.has(node)) return false;
    return is(node, menuSelector) || changesByItself(node, loose) || (loose && isDialog(node)) || (loose && !rows && isWorkedRow(node));
  };
  /** @param {Element} node @param {boolean} inLink */
  const visit = (node, inLink) => {
    const { display, visibility } = getComputedStyle(node);
    if (!unseen && isHidden(node, display)) return;
    const block = (!display.startsWith('inline') && display !== 'contents') || is(node, '[role=gridcell],[role=cell],[role=rowheader]');
    if (block || tagOf(node) === 'br') endRun();
    if (node instanceof HTMLImageElement && !loose) run += ` ${node.alt} `;
    let afterElement = false;
    for (const child of childrenOf(node)) {
      if (room < 0 || --visits < 0) return;
      if (child instanceof Text && (unseen || visibility === 'visible')) {
        run += child.data;
        prose ||= !inLink && /[\p{L}\p{N}]/u.test(child.data);
      } else if (child instanceof Element && skipped(child)) {
        endRun();
      } else if (child instanceof Element) {
        if (afterElement) run += ' ';
        visit(child, inLink || tagOf(child) === 'a');
      }
      afterElement = child instanceof Element;
    }
    if (block) endRun();
  };
  for (const part of parts) {
    if (parts.length === 1 || around.has(part) || !skipped(part)) visit(part, false);
    endRun();
  }
  return { words, prose, cut: room < 0 || visits < 0 };
}

/** Returns the end of what a terminal shows, which has the command that Enter would run. @param {Element} terminal */
function lastLines(terminal) {
  const lines = [...terminal.querySelectorAll('.xterm-rows > *,.xterm-accessibility-tree > *,x-row')];
  return lines.map((line) => tidy(rawTextOf(line))).filter(Boolean).slice(-3);
}

const totalWords = new RegExp(
  'total|amount|(to|you|will) pay|\\bdue\\b|price|zu zahlen|à payer|a pagar|te betalen|do zapłaty|к оплате|' +
    'gesamt|summe|betrag|montant|importe|importo|totaal|bedrag|razem|suma|celkem|spolu|summa|att betala|i alt|yhteensä|' +
    'összesen|toplam|tutar|jumlah|tổng|итого|сумма|всего|разом|сума|общо|σύνολο|סה.כ|المجموع|الإجمالي|مجموع|कुल|合计|总计|總計|合計|합계|총',
  'iu',
);

/** Returns the lines that state a sum to be paid, wherever they stand. @param {Element} el */
function totalsBeside(el) {
  const root = reachable();
  if (!root || !totalWords.test(rawTextOf(root))) return [];
  /** @type {Set<string>} */
  const totals = new Set();
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text && totals.size < 6; text = texts.nextNode()) {
    const label = text.nodeValue ?? '';
    if (label.length > 120 || !totalWords.test(label) || !text.parentElement || !rendered(text.parentElement)) continue;
    const line = [...lineage(text.parentElement)].slice(0, 4).find((outer) => money.test(rawTextOf(outer)));
    if (!line || nearest(line, (e) => !holds(e, el) && (changesByItself(e, false) || isWorkedRow(e)))) continue;
    const { words, cut } = wordsIn([line], el, { limit: 160 });
    if (!cut && words.length) totals.add(words.join(' '));
  }
  return [...totals];
}

/** @param {Element} row */
const isSelected = (row) => is(row, '[aria-selected=true],.selected,.is-selected,[class*="-selected"]') || inside(row, 'input[type=checkbox]:checked,[role=checkbox][aria-checked=true]') !== null;

/** Returns the text of each selected row. @param {Element} el @param {Element|undefined} own the row that it is in @param {boolean} unseen */
function selectedRows(el, own, unseen) {
  /** @type {Set<Element>} */
  const rows = new Set();
  const marks = document.querySelectorAll(`:is(${rowSelector}):is([aria-selected=true],.selected,.is-selected,[class*="-selected"]),input[type=checkbox]:checked,[role=checkbox][aria-checked=true]`);
  for (const mark of [...marks].slice(0, 400)) {
    if (nearest(mark, (e) => is(e, 'nav,thead,[role=navigation],[role=tablist],[role=columnheader]') || (is(e, menuSelector) && holds(e, el)))) continue;
    const row = is(mark, rowSelector) ? wholeRow(mark)[0] : (rowOf(mark)?.parts[0] ?? nearest(mark, (e) => is(e, 'tr,[role=row]')));
    if (row && rendered(row)) rows.add(row);
  }
  if (own && rows.size === 1 && rows.has(own)) return [];
  // The order of a list is no part of what is selected in it.
  return [...rows].map((row) => wordsIn(wholeRow(row), row, { limit: 200, unseen }).words.join(' · ')).filter(Boolean).sort();
}

/** Returns the selected text, and for keys where the caret is. @param {Element} el @param {boolean} keys */
function selectionFor(el, keys) {
  const field = isField(focused()) ? /** @type {HTMLInputElement} */ (focused()) : null;
  if (field ? !keys || field !== el : keys && focused() !== el) return {};
  if (isPassword(el) || concealed.has(el)) return {};
  if (field?.selectionStart === null) return { selection: getSelection()?.toString() ?? '' }; // as in a field for an email address or a number
  if (field) return { selection: field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0), caret: `${field.selectionStart}-${field.selectionEnd}` };
  const selection = getSelection();
  const inEditor = keys && isEditor(el) && selection?.anchorNode;
  return { selection: selection?.toString() ?? '', caret: inEditor ? `${selection.anchorOffset} ${rawTextOf(inEditor)}` : '' };
}

/** @typedef {{id: string, name: string, value: string, own: boolean, hidden: boolean, ticked: boolean, chosen: boolean, password: boolean, secret: boolean, card: boolean}} FieldValue */

/** The hidden fields that a page renews by itself, and that say nothing of what is done. */
const renewedField = /csrf|xsrf|authenticity|verification.?token|^_?token$|nonce|captcha|turnstile|sectok|time(stamp)?$|^_?ts$|^__(viewstate|eventvalidation)/i;

const formElements = getter(HTMLFormElement, 'elements');

/**
 * Returns the values in parts of the page, and those that an element's form would send.
 * @param {Element[]} parts @param {Element} el
 * @param {boolean} listed whether the fields of other rows are left out
 * @param {boolean} sends whether the input may send the form; if not, only its hidden fields count, as they tell which record it is for
 * @returns {FieldValue[]}
 */
function fieldsIn(parts, el, listed, sends) {
  const form = formOf(el);
  /** @type {Element[]} */
  const ofForm = form ? [...formElements(form)].filter((field) => is(field, sends && !listed ? fieldSelector : 'input[type=hidden]')) : [];
  const inOtherRow = (/** @type {Element} */ field) => nearest(field, (e) => !holds(e, el) && !parts.includes(e) && (isWorkedRow(e) || changesByItself(e, true)));
  const near = parts.flatMap((part) => [...part.querySelectorAll(fieldSelector)].slice(0, 200)).filter((field) => !inOtherRow(field) && (!form || !formOf(field) || formOf(field) === form));
  const own = is(el, fieldSelector) ? [el] : [];
  const all = [...new Set([...ofForm.slice(0, 500).filter((field) => !listed || !inOtherRow(field)), ...near, ...own])];
  return all.flatMap((field) => valueIn(field, field === el) ?? []);
}

/** @param {Element} field @param {boolean} own @returns {?FieldValue} null for one that sends nothing */
function valueIn(field, own) {
  const input = field instanceof HTMLInputElement ? field : null;
  const role = declaredRole(field) ?? '';
  const key = attr(field, 'name') ?? '';
  // A select that a page has dressed up is itself not drawn, and still sent.
  const hidden = input?.type === 'hidden' || (!toggleRoles.has(role) && !rendered(field));
  if (is(field, ':disabled,[type=submit],[type=button],[type=image],[type=reset]') || (hidden && (!key || renewedField.test(key)))) return null;
  const toggle = toggleRoles.has(role);
  if (toggle && !isChecked(field) && !own) return null;
  const label = hidden ? key : nameOf(field, role) || key;
  const radio = input?.type === 'radio';
  const legend = radio && nearest(field, (e) => is(e, 'fieldset,[role=radiogroup]'));
  const hints = `${attr(field, 'autocomplete') ?? ''} ${key} ${attr(field, 'id') ?? ''} ${label.length < 40 ? label : ''}`;
  return {
    id: radio && key ? `radio ${key}` : String(idOf(field)),
    name: radio ? (legend && nameOf(legend, 'group')) || key : label,
    value: toggle ? (radio && isChecked(field) ? label || input.value : '') : valueOf(field, role).slice(0, 200000),
    own,
    hidden,
    ticked: toggle && !radio && isChecked(field),
    chosen: radio || tagOf(field) === 'select' || (role === 'combobox' && !input),
    password: isPassword(field),
    secret: concealed.has(field) || (!toggle && /one-time-code|(api|secret|private).?key|(^|[\s_-])(otp|pin|secret|token)($|[\s_-])/i.test(hints)) || (hidden && /token|secret|key|session|auth|passw|signature/i.test(key)),
    card: /cc-(number|csc)|card.?(number|no\b)|security code|\bcv[cv]\b/i.test(hints),
  };
}

/** Returns the words that name an element's icon, such as "fa trash". @param {Element} el */
function iconOf(el) {
  const drawn = [el, ...[...(rootOf(el) ?? el).querySelectorAll('*')].slice(0, 6)];
  const names = drawn.flatMap((part) => [
    ...['class', 'id', 'data-icon', 'icon', 'name', 'data-testid', 'data-action'].map((name) => attr(part, name) ?? ''),
    ...['src', 'href', 'xlink:href'].map((name) => (tagOf(part) === 'a' ? '' : (/[\w-]*(?=(\.\w+)?$)/.exec((attr(part, name) ?? '').slice(-80))?.[0] ?? ''))),
    // The letters of an icon font are hidden from screen readers, and are the icon's name.
    attr(part, 'aria-hidden') === 'true' ? rawTextOf(part).slice(0, 40) : '',
  ]);
  return clip(tidy(names.join(' ').replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[^a-z]+/gi, ' ').toLowerCase()), 200);
}
