/** Markup that goes into a page as it is. Any other value is text. */
export class Html {
  constructor(readonly markup: string) {}
}

/** `false`, `null` and `undefined` leave nothing, so that `${condition && html`…`}` works. */
export type Content = Html | string | number | false | null | undefined | readonly Content[];

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(markupOf).join('');
  if (content === false || content === null || content === undefined) return '';
  return String(content).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** A template whose values are escaped, for the content of an element or a quoted attribute. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  // The template's indentation would only add to the size of the page.
  return new Html(parts.map((part, index) => part.replace(/\n\s+/g, '\n') + markupOf(values[index])).join(''));
}
