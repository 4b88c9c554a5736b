// Hiding shorter text would blot out a message's own words.
const SHORTEST_HIDDEN = 4;

function leavesOf(value: unknown): string[] {
  if (typeof value === 'object' && value !== null) {
    return Object.values(value).flatMap(leavesOf);
  }
  return typeof value === 'string' || typeof value === 'number'
    ? [String(value)]
    : [];
}

/** Hides every value in `values` wherever `text` shows it: plain, line by line, quoted or in base64. */
export function redact(text: string, values: unknown): string {
  const forms = leavesOf(values)
    .filter(leaf => leaf.length >= SHORTEST_HIDDEN)
    .flatMap(leaf => [
      leaf,
      ...leaf.split('\n').map(line => line.trim()),
      JSON.stringify(leaf).slice(1, -1),
      Buffer.from(leaf).toString('base64'),
    ])
    .filter(form => form.length >= SHORTEST_HIDDEN)
    .sort((a, b) => b.length - a.length);
  return forms.reduce((hidden, form) => hidden.replaceAll(form, '***'), text);
}
