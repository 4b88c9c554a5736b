// Hiding shorter text would blot out a message's own words.
const MIN_HIDDEN = 4;

function leavesOf(value: unknown): string[] {
  if (typeof value === 'object' && value !== null) {
    return Object.values(value).flatMap(leavesOf);
  }
  if (typeof value === 'number') {
    // Go prints a large number with an exponent of at least two digits.
    return [
      String(value),
      ...(Math.abs(value) >= 1e6
        ? [value.toExponential().replace(/e\+(\d)$/, 'e+0$1')]
        : []),
    ];
  }
  return typeof value === 'string' ? [value] : [];
}

/** The text as Go quotes it, and as Go's JSON writes it, which also escapes <, > and &. */
function quotedForms(leaf: string): string[] {
  const quoted = JSON.stringify(leaf).slice(1, -1);
  return [
    quoted,
    quoted.replace(
      /[<>&]/g,
      character => `\\u00${character.charCodeAt(0).toString(16)}`,
    ),
  ];
}

/** Hides every value in `values` wherever `text` shows it: plain, line by line, quoted or in base64. */
export function redact(text: string, values: unknown): string {
  const forms = leavesOf(values)
    .filter(leaf => leaf.length >= MIN_HIDDEN)
    .flatMap(leaf => [
      leaf,
      ...leaf.split('\n').map(line => line.trim()),
      ...quotedForms(leaf),
      Buffer.from(leaf).toString('base64'),
    ])
    .filter(form => form.length >= MIN_HIDDEN)
    .sort((a, b) => b.length - a.length);
  return forms.reduce((hidden, form) => hidden.replaceAll(form, '***'), text);
}
