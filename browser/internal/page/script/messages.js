// @ts-check
// The messages that a page shows for a moment, which would be gone by the next call.

const messageSelector =
  '[role=alert],[role=status],[aria-live=polite],[aria-live=assertive],[class*=toast i],[class*=snackbar i],.alert,.error,.flash,.notice,.notification,.success,.warning';

/** What each element said when it was last looked at, without its figures, which may only count on. @type {WeakMap<Element, string>} */
const lastSaid = new WeakMap();

/** Returns the messages that have appeared since it was last called. */
function newMessages() {
  /** @type {string[]} */
  const texts = [];
  for (const el of [...document.querySelectorAll(messageSelector)].slice(0, 200)) {
    // What is only there for screen readers tells of keys and of the focus.
    const seen = el instanceof HTMLElement && rawTextOf(el).length < 1000 && el.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    const text = seen && rectOf(el).width > 4 && rectOf(el).right > 0 && !inside(el, '[contenteditable]') ? tidy(el.innerText) : '';
    const gist = text.replace(/\d+/g, '0');
    if (text && gist !== lastSaid.get(el) && !/^.{0,30}(…|\.\.\.)$/.test(text)) texts.push(text); // "Loading…" is no news
    lastSaid.set(el, gist);
  }
  return texts;
}

let [messagesDue, watchedUntil] = [0, 0];
const messageWatch = new MutationObserver(lookSoon);

function lookSoon() {
  // In the user's own browser the script outlasts the run.
  if (performance.now() > watchedUntil) return messageWatch.disconnect();
  messagesDue ||= window.setTimeout(() => {
    const messages = newMessages();
    messagesDue = 0;
    if (messages.length) signal({ messages });
  }, 150);
}

/** Watches the document for the next ten minutes, and returns the messages that Go has yet to hear of. */
function watchMessages() {
  const [first, messages] = [watchedUntil === 0, newMessages()];
  watchedUntil = performance.now() + 600_000;
  messageWatch.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ['class', 'style', 'hidden'] });
  for (const type of ['transitionend', 'animationend']) addEventListener(type, lookSoon, true);
  return first ? [] : messages;
}
