/** Reads `key=value` pairs between commas or spaces, or gives undefined. The backend checks keys and values. */
export function parseLabels(text: string): Record<string, string> | undefined {
  const pairs = text
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(pair => pair.split('='));
  const labels = Object.fromEntries(pairs);
  const isValid =
    pairs.every(pair => pair.length === 2 && pair[0] !== '') &&
    Object.keys(labels).length === pairs.length;
  return isValid ? labels : undefined;
}
