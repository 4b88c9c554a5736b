/** The text, cut to `maxLength` characters with an ellipsis. */
export function clip(text: string, maxLength: number): string {
  // A copy, since a mere slice keeps the whole text in memory.
  return text.length > maxLength
    ? Buffer.from(`${text.slice(0, maxLength - 1)}…`).toString()
    : text;
}
