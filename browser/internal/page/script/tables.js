// @ts-check
// What keeps the meaning of a table or a grid when it is read as lines.

const gridSelector = '[role=grid],[role=treegrid],[role=table]';
const cellRoles = wordSet('gridcell cell columnheader rowheader');
const emptyCell = '(empty)';

/**
 * @typedef {object} Table
 * @property {Element[]} headers
 * @property {Map<Element, number>} below how many cells from rows above reach down to just before a cell
 * @property {boolean} split whether its rows are kept in several parts, for fixed columns
 */

/** What has been found out about each table, within one reading. @type {WeakMap<Element, Table>} */
let tables = new WeakMap();
const forgetTables = () => void (tables = new WeakMap());

/** @param {Element} el @param {string} display */
const isCell = (el, display) => display === 'table-cell' || cellRoles.has(attr(el, 'role') ?? '');

/** @param {Element} part @returns {?Table} */
function tableAround(part) {
  const el = part.closest(attr(part, 'role') ? `table:not([role=presentation]),${gridSelector}` : `table,${gridSelector}`);
  if (!el || is(el, '[role=presentation],[role=none]')) return null;
  let table = tables.get(el);
  if (!table) {
    const indexes = attr(el, 'aria-rowcount') ? [...el.querySelectorAll('[role=row][aria-rowindex]')].map((row) => attr(row, 'aria-rowindex')) : [];
    const native = el instanceof HTMLTableElement;
    const headers = native ? [...(el.tHead?.rows ?? [el.rows[0]])].flatMap((row) => [...(row?.cells ?? [])]).filter((cell) => el.tHead || tagOf(cell) === 'th') : [...el.querySelectorAll('[role=columnheader]')];
    table = { headers, below: native && inside(el, '[rowspan]') ? spansFromAbove(el) : new Map(), split: new Set(indexes).size < indexes.length };
    tables.set(el, table);
  }
  return table;
}

/** @param {HTMLTableElement} table */
function spansFromAbove(table) {
  /** @type {Table['below']} */
  const below = new Map();
  /** The last row that each column is taken in. @type {number[]} */
  const taken = [];
  [...table.rows].forEach((row, y) => {
    let x = 0;
    for (const cell of row.cells) {
      const from = x;
      while (taken[x] >= y) x++;
      if (x > from) below.set(cell, x - from);
      for (let n = 0; n < cell.colSpan; n++) taken[x++] = y + cell.rowSpan - 1;
    }
  });
  return below;
}

/**
 * Returns the words that stand before and after a cell's own, so that each value can be counted to its column.
 * @param {Element} cell @param {boolean} listed whether its controls and pictures get lines of their own
 * @returns {{before: string, after: string, short: boolean}} short says that it is read as one piece, whatever blocks it has
 */
function cellMarks(cell, listed) {
  const [table, row, text] = [tableAround(cell), cell.parentElement, rawTextOf(cell)];
  // Any other table only lays a page out.
  if (!table || !row || (!table.headers.length && row.childElementCount < 3)) return { before: '', after: '', short: false };
  const span = cell instanceof HTMLTableCellElement && row.childElementCount > 1 ? cell.colSpan : 1;
  const bare = !text.trim() && !rootOf(cell) && !(listed && inside(cell, `${controlSelector},img[alt]:not([alt=""])`));
  const index = table.split && cell === row.firstElementChild && attr(row, 'aria-rowindex');
  return {
    before: (index ? `(row ${index}) ` : '') + '(as above) | '.repeat(table.below.get(cell) ?? 0),
    after: (bare && rawTextOf(row).trim() ? wordlessCell(cell) : '') + (span > 1 ? ` (${span} columns)` : ''),
    short: text.length < 200 && (!cell.firstElementChild || !inside(cell, 'table,[role=row]')),
  };
}

/** Says what a cell with no text has: a tick, a field's value or a picture. @param {Element} cell */
function wordlessCell(cell) {
  const part = inside(cell, 'input:not([type=hidden]),textarea,[aria-checked],img,svg,i,canvas');
  const ticks = part && is(part, '[type=checkbox],[type=radio],[aria-checked]') ? part : attr(cell, 'aria-checked') ? cell : null;
  if (ticks) return isMixed(ticks) ? '(partly checked)' : isChecked(ticks) ? '(checked)' : '(not checked)';
  if (!part) return emptyCell;
  if (isField(part)) return isPassword(part) || concealed.has(part) ? '(password)' : valueOf(part, 'textbox') || emptyCell;
  return `(${labelOf(part) || attr(part, 'alt') || attr(part, 'title') || attr(cell, 'title') || `icon ${hintOf(part)}`.trim()})`;
}

/** Returns the heading of the column that an element stands in, or ''. @param {Element} el */
function columnOf(el) {
  const cell = el.closest('td,[role=gridcell],[role=cell]');
  if (!cell) return '';
  const middle = (rectOf(cell).left + rectOf(cell).right) / 2;
  const header = tableAround(cell)?.headers.findLast((other) => rectOf(other).left <= middle && middle < rectOf(other).right && rawTextOf(other).trim());
  return header instanceof HTMLElement ? clip(tidy(header.innerText), 60) : '';
}

/** Returns an element's children in the order in which they are seen. A grid uses its rows again as it scrolls. @param {Element} el */
function childrenInOrder(el) {
  const children = childrenOf(el);
  const first = Array.isArray(children) && children.length > 1 && !(el instanceof HTMLFormElement) ? el.firstElementChild : null;
  const key = first && attr(first, 'role') && ['aria-rowindex', 'aria-colindex'].find((name) => attr(first, name));
  /** @param {Node} node */
  const place = (node) => (key && node instanceof Element ? Number(attr(node, key)) : 0);
  return key ? [...children].sort((a, b) => place(a) - place(b)) : children;
}

/** Says how many rows a grid has, if the page draws only some of them. @param {Element} grid */
function undrawnRows(grid) {
  const rows = [...grid.querySelectorAll('[role=row],tr')];
  const drawn = new Set(rows.map((row) => attr(row, 'aria-rowindex') ?? row)).size;
  const stated = Number(attr(grid, 'aria-rowcount'));
  const last = rows.at(-1);
  const scroller = last && !stated ? nearest(last, (e) => holds(grid, e) && e.scrollHeight > 2 * e.clientHeight) : null;
  const height = rows.slice(scroller ? 0 : rows.length).reduce((sum, row) => sum + rectOf(row).height, 0);
  const guess = scroller && last && scroller.scrollHeight > 1.5 * height ? Math.round(scroller.scrollHeight / rectOf(last).height) : 0;
  const size = stated > drawn ? stated : stated < 0 ? 'more' : guess > drawn && guess < Infinity ? `about ${guess}` : '';
  return size && `has ${size} rows, and only ${drawn} are drawn: scroll or filter it for the others`;
}
