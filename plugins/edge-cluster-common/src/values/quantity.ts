const QUANTITY =
  /^(\d{1,19}(?:\.\d{0,9})?|\.\d{1,9})([KMGTPE]i|[mkMGTPE]|[eE][+-]?\d{1,2})?$/;
const POWERS = 'KMGTPE';

function multiplier(suffix: string): number {
  if (suffix === '' || suffix === 'm') {
    return suffix === '' ? 1 : 1e-3;
  }
  if (/\d$/.test(suffix)) {
    return 10 ** Number(suffix.slice(1));
  }
  const power = POWERS.indexOf(suffix[0].toUpperCase()) + 1;
  return (suffix.endsWith('i') ? 1024 : 1000) ** power;
}

/** Reads a non-negative Kubernetes quantity such as `1.5Gi` or `250m`. Anything else gives undefined. @internal */
export function parseQuantity(text: string): number | undefined {
  const match = QUANTITY.exec(text);
  return match ? Number(match[1]) * multiplier(match[2] ?? '') : undefined;
}
