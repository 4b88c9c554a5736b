/** Escapes text for use as one value in a field selector. */
export function fieldValue(text: string): string {
  return text.replace(/[\\,=]/g, '\\$&');
}

/** A label selector has no escapes, so this throws for text that is not a valid label value. */
export function labelValue(text: string): string {
  if (!/^[\w.-]{0,63}$/.test(text)) {
    throw new Error('a name is not one that a label can hold');
  }
  return text;
}
