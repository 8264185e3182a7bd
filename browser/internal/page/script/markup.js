// The document as HTML.

/**
 * Returns the document without the values of its password fields and of those
 * that were given a secret. Go hides them wherever else they stand.
 * @param {{limit: number}} options
 */
function markup({ limit }) {
  const root = document.documentElement;
  if (!root) return {};
  // In a document with no window, a copy loads nothing and runs nothing.
  const copy = new DOMParser().parseFromString('', 'text/html').importNode(root, true);
  const copies = copy.querySelectorAll('input,textarea');
  const values = [];
  root.querySelectorAll('input,textarea').forEach((el, i) => {
    if (isPassword(el)) values.push(el.value, el.defaultValue);
    if (isPassword(el) || concealed.has(el)) copies[i].defaultValue = '';
  });
  const html = copy.outerHTML;
  return html.length > limit ? { tooLong: true } : { html: html.toWellFormed(), passwords: values };
}
