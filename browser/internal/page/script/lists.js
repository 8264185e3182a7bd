// @ts-check
// Keeps the reading of a huge page within bounds, by leaving out rows of its long lists.

/** @typedef {(children: Node[]) => Node[]} Thinner chooses the children of a long list that are read */

const isHuge = () => document.getElementsByTagName('*').length > 25_000;
const longList = 400;

/** Returns the words in an element, each with a space on either side. It reads no style, and so is quick. @param {Element} el */
function plainWords(el) {
  let text = '';
  const nodes = document.createTreeWalker(el, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  for (let node = /** @type {?Node} */ (el); node; node = nodes.nextNode()) {
    text += ` ${node instanceof Element ? (attr(node, 'aria-label') ?? attr(node, 'title') ?? attr(node, 'alt') ?? '') : node.nodeValue}`;
  }
  return ` ${wordsOf(text).map(stem).join(' ')} `;
}

/** Keeps the rows from the first in view on. @type {Thinner} */
function rowsFromView(children) {
  const first = Math.max(0, children.findIndex((child) => child instanceof Element && rectOf(child).bottom > 0));
  return children.slice(first, first + 5 * longList);
}

/** Keeps the rows that have most of some words. @param {string} query @returns {Thinner} */
function rowsWith(query) {
  const terms = wordsOf(query).map((word) => ` ${stem(word)} `);
  return (children) => {
    const counted = children.map((child, at) => {
      const words = child instanceof Element ? plainWords(child) : '';
      return { at, found: terms.filter((term) => words.includes(term)).length + (words ? 0.5 : 0) };
    });
    const best = counted.sort((a, b) => b.found - a.found).slice(0, longList);
    return best.sort((a, b) => a.at - b.at).map(({ at }) => children[at]);
  };
}
