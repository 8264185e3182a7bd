// Ranks the page's elements against a description in plain words.

const fillers = wordSet('a an the of for to in on at with and or that this which is it its my element elements labelled labeled named called says containing all any');

/** The words that people use for each role. */
const roleWords = new Map(Object.entries({
  button: 'button btn submit icon',
  clickable: 'button btn icon clickable card item cell',
  link: 'link anchor hyperlink',
  textbox: 'textbox input field box bar textarea editor',
  searchbox: 'searchbox search textbox input field box bar',
  spinbutton: 'spinbutton number input field box',
  combobox: 'combobox select dropdown menu picker selector list input field box',
  listbox: 'listbox select list dropdown',
  option: 'option item choice',
  checkbox: 'checkbox check tick toggle box',
  switch: 'switch toggle checkbox',
  radio: 'radio option choice button',
  slider: 'slider range',
  tab: 'tab',
  menuitem: 'menuitem menu item',
  heading: 'heading header title section',
  img: 'image img picture photo logo icon',
  dialog: 'dialog modal popup',
  alert: 'alert error message',
  navigation: 'navigation nav menu',
  iframe: 'iframe frame',
  table: 'table',
  grid: 'grid table',
  form: 'form',
  text: 'text label message paragraph cell',
}).map(([role, words]) => [role, wordSet(words)]));
const anyRoleWord = new Set([...roleWords.values()].flatMap((words) => [...words]));

/** @type {(text: string) => string} */
const fold = (text) => (/[^\x00-\x7f]/.test(text) ? text.normalize('NFKD').replace(/\p{M}/gu, '') : text).toLowerCase();
/** @type {(text: string) => string[]} */
const wordsOf = (text) => fold(text).match(/[\p{L}\p{N}]+/gu) ?? [];
/** @type {(word: string) => string} */
const stem = (word) => (word.length > 3 ? word.replace(/s$/, '') : word);

/** Says from 0 to 1 how well some text has a word. @param {string} folded @param {string} word */
function strength(folded, word) {
  if (!folded.includes(word)) return 0;
  if ((folded.match(/[\p{L}\p{N}]+/gu) ?? []).some((other) => stem(other) === word)) return 1;
  // Some scripts have no spaces, and there a part of a "word" is a good match.
  return word.length > 2 || /[^\x00-\x7f]/.test(word) ? 0.5 : 0;
}

/**
 * Returns the text of the row or card around a control, which tells twins apart.
 * @param {Item} item @param {Set<Element>} large those already found too large to be one
 */
function contextOf({ el, name }, large) {
  for (const outer of [...lineage(el)].slice(1, 6)) {
    if (large.has(outer) || rawTextOf(outer).length > 1500) {
      large.add(outer);
      break;
    }
    const text = contentOf(outer, el);
    if (attr(outer, 'role') === 'row' || (text && text !== name && /\p{L}{2}/u.test(text))) return clip(text, 200);
  }
  return '';
}

/** Returns the words of the widest thing around an element that could still be its row. @param {Element} el @param {Map<Element, ?string>} read */
function rowWords(el, read) {
  let words = '';
  for (let outer = el.parentElement, n = 0; outer && n < 5; outer = parentNodeOf(outer), n++) {
    if (!read.has(outer)) read.set(outer, outer instanceof Element && childNodesOf(outer).length < 100 && rawTextOf(outer).length <= 1500 ? plainWords(outer) : null);
    if (read.get(outer) === null) break;
    words = read.get(outer);
  }
  return words;
}

/** @param {{query: string, limit: number}} options */
function find({ query, limit }) {
  const all = wordsOf(query);
  const kept = all.filter((word) => !fillers.has(word));
  const terms = [...new Set((kept.length ? kept : all).map(stem))];
  const subject = terms.filter((word) => !anyRoleWord.has(word));
  const phrase = ` ${all.join(' ')} `;
  const items = walk(reachable(), false, { cells: true, thin: rowsWith(query) });

  const scored = [];
  for (const item of items) {
    const control = controlRoles.has(item.role);
    const cell = attr(item.el, 'role') === 'gridcell';
    item.hints = control || cell ? hintsOf(item.el, item.role, item.name) : '';
    const name = fold(`${item.name} ${item.hints.replace(/\w+="/g, ' ')}`);
    const hints = control || item.role === 'heading'
      ? fold(['placeholder', 'title', 'name', 'id', 'type', 'href'].map((key) => attr(item.el, key) ?? '').join(' '))
      : '';
    let score = 0;
    const missing = [];
    for (const word of terms) {
      const ofRole = roleWords.get(item.role)?.has(word) ? 2 : 0;
      const weight = anyRoleWord.has(word) && subject.length ? 1 : 3;
      const found = Math.max(weight * strength(name, word), (weight / 2) * strength(hints, word));
      score += found + ofRole;
      if (!found && subject.includes(word)) missing.push(word);
    }
    if (!score) continue;
    const own = wordsOf(item.name);
    if (own.length && phrase.includes(` ${own.join(' ')} `)) score += 1 + Math.min(own.length, 3) / 2;
    score += (control ? 1 : 0) + (item.inView ? 0.2 : 0) - Math.min(own.length, 40) / 40;
    scored.push({ item, score, missing, placed: control || cell });
  }

  // The text that is shown nearby is dear to read, so only those get it whose markup makes them likely.
  const byScore = (a, b) => b.score - a.score;
  const read = new Map();
  for (const match of scored) {
    const around = scored.length > 300 && match.placed && match.missing.length ? rowWords(match.item.el, read) : '';
    match.hope = match.score + 1.5 * match.missing.filter((word) => around.includes(` ${word} `)).length;
  }
  const likely = scored.sort((a, b) => b.hope - a.hope).slice(0, 300);
  const large = new Set();
  const near = (match) => (match.near ??= match.placed ? contextOf(match.item, large) : '');
  for (const match of likely) {
    const nearby = match.missing.filter((word) => strength(fold(near(match)), word) === 1);
    match.score += 1.5 * nearby.length + (subject.length > 1 && nearby.length === match.missing.length ? 2 : 0);
    match.relevant = !subject.length || match.missing.length - nearby.length < subject.length;
  }
  const best = likely.filter((match) => match.relevant).sort(byScore).slice(0, limit);
  const twins = ({ item }) => !item.name || attr(item.el, 'role') === 'gridcell' || best.some((other) => other.item !== item && other.item.name === item.name && other.item.role === item.role);
  return {
    lines: [
      ...best.map((match) => {
        const line = { ...lineOf(match.item, true), name: clip(match.item.name, 200), depth: 0, frame: false, score: match.score };
        if (!line.control) line.states = match.item.hints || line.states;
        if (line.control && rectOf(match.item.el).right + scrollX < -innerWidth) line.states = `${line.states} (put out of sight; hover over its row first)`.trim();
        if (twins(match) && near(match)) line.states = `${line.states} near=${JSON.stringify(clip(match.near, 80))}`.trim();
        return line;
      }),
      ...items.filter((item) => isFrame(item.el)).map((item) => lineOf(item)),
    ],
    pdf: isPDF(),
    messages: watchMessages(),
    passwords: passwordsIn(document.querySelectorAll('input')),
  };
}
