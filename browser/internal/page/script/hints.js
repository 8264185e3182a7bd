// @ts-check
// What a control's line says where its name does not say enough.

/** Returns the words that a control shows, if a label has given it another name. @param {Element} el @param {string} role @param {string} name */
function wordsUnderLabel(el, role, name) {
  if (!namedByContent.has(role) || !is(el, '[aria-label],[aria-labelledby]')) return '';
  const shown = contentOf(el);
  return wordsOf(shown).every((word) => fold(name).includes(word)) ? '' : clip(shown, 200);
}

const iconClass = /(?:^|[-_])(?:fa|bi|mdi|ti|ri|ic|lucide|\w*icon)[-_]+(?!(?:solid|regular|light|fw|xs|sm|md|lg|\dx|only|button|btn|wrapper)$)([a-z][\w-]*)|^([a-z][\w-]*)[-_]icon$/i;

/** Returns what the markup calls a control that has no name: its icon, its address, its field or its class. @param {Element} el */
function hintOf(el) {
  const parts = [el, ...[...(rootOf(el) ?? el).querySelectorAll('*')].slice(0, 6)];
  /** @param {Element} part */
  const icon = (part) => {
    const file = is(part, 'img,use') ? (attr(part, 'src') ?? attr(part, 'href') ?? attr(part, 'xlink:href') ?? '') : '';
    const named = (attr(part, 'class') ?? '').split(/\s+/).map((name) => iconClass.exec(name)).findLast(Boolean);
    const ligature = attr(part, 'aria-hidden') === 'true' && /^[a-z_]{3,30}$/.exec(rawTextOf(part).trim())?.[0];
    return attr(part, 'data-icon') || attr(part, 'icon') || ligature || named?.[1] || named?.[2] || (!file.startsWith('data:') && /([\w-]+)(\.\w+)?(\?.*)?$/.exec(file.slice(-200))?.[1]);
  };
  const drawn = /^"(\p{L}[^"]*)"$/u.exec(getComputedStyle(el, '::before').content)?.[1];
  const address = linkOf(el).replace(location.origin, '');
  const own = ['name', 'data-testid', 'data-action', 'id', 'class'].map((key) => attr(el, key));
  const value = is(el, 'button[value]') ? ` ${attr(el, 'value')}` : '';
  return clip(tidy((drawn || parts.map(icon).findLast(Boolean) || address || own.find(Boolean) || '') + value), 60);
}

/** Returns what follows a control's states. @param {Element} el @param {string} role @param {string} name */
function hintsOf(el, role, name) {
  const nameless = !/[\p{L}\p{N}\p{S}]/u.test(name);
  const column = nameless || is(el, 'td,[role=gridcell]') ? columnOf(el) : '';
  const hints = { shows: wordsUnderLabel(el, role, name), column, hint: nameless && role !== 'text' && !(column && !namedByContent.has(role)) ? hintOf(el) : '' };
  return Object.entries(hints).flatMap(([key, words]) => (words ? `${key}=${JSON.stringify(words)}` : [])).join(' ');
}

/** Returns what follows a line that is no control's: a grid's true size, or where a part of a row begins. @param {Element} el @param {string} role */
function placeOf(el, role) {
  if (/grid|table/.test(role)) return undrawnRows(el);
  if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) return `${el.value} of ${el.max}`;
  const cell = role === 'text' ? el.closest('td,[role=gridcell],[role=cell]') : null;
  const column = cell?.previousElementSibling && cell.parentElement && !tableAround(cell)?.below.has(cell) ? columnOf(cell) : '';
  return column && `from column=${JSON.stringify(column)}`;
}

/** Reports whether a nameless control is only a gap in a menu, or the edge by which a column is resized. @param {Element} el @param {string} role */
const isBare = (el, role) => (role === 'menuitem' ? !inside(el, 'svg,img,i') : role === 'clickable' && /resiz|splitter|colborder/i.test(attr(el, 'class') ?? ''));

/**
 * Returns what stands before and after an inline element's text, where running it together with the rest would change a figure.
 * @param {Element} el @param {string} before the text so far
 */
function inlineMarks(el, before) {
  if (is(el, 'sup') && /\d$/.test(before) && /^\d/.test(rawTextOf(el))) return { before: '^', after: '' };
  return is(el, 's,del,strike') && rawTextOf(el).trim() ? { before: '(struck out: ', after: ')' } : null;
}
