// Unlike the other files, this runs in the page's own world, on the value of a script.
/** @this {object} @returns {Promise<string>} */
async function show() {
  const value = await this;
  const readable = (_, member) => {
    if (member instanceof Element) return member.outerHTML;
    if (member instanceof NodeList || member instanceof HTMLCollection || member instanceof Set || member instanceof Map) return [...member];
    return typeof member === 'bigint' || typeof member === 'function' || member instanceof Error ? String(member) : member;
  };
  try {
    return typeof value === 'string' ? value : String(JSON.stringify(value, readable));
  } catch {
    return String(value); // it refers to itself
  }
}
