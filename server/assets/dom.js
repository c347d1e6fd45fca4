/** Makes an element, or fills one. Children that are strings stay text, and those that are false or absent are left out. */
export function el(tag, attributes = {}, ...children) {
  const element = typeof tag === 'string' ? document.createElement(tag) : tag;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter((child) => child !== false && child !== null && child !== undefined));
  return element;
}

export const formatCount = (n) => n.toLocaleString('en-US');

export const plural = (n, noun) => `${formatCount(n)} ${noun}${n === 1 ? '' : 's'}`;
