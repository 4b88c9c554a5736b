/** The text, cut to `longest` characters with an ellipsis. */
export function clip(text: string, longest: number): string {
  // A copy, since a mere slice keeps the whole text in memory.
  return text.length > longest
    ? Buffer.from(`${text.slice(0, longest - 1)}…`).toString()
    : text;
}
