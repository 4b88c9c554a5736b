/** Text as one value in a field selector, whatever it holds. */
export function fieldValue(text: string): string {
  return text.replace(/[\\,=]/g, '\\$&');
}

/** A label selector has no escapes, so text that is no label's value is refused. */
export function labelValue(text: string): string {
  if (!/^[\w.-]{0,63}$/.test(text)) {
    throw new Error('a name is not one that a label can hold');
  }
  return text;
}
