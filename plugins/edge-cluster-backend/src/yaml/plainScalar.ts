const NULL = /^(~|null|Null|NULL|)$/;
const TRUE = /^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const NOT_FINITE = /^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;
const PREFIXED_INTEGER = /^([-+]?)(0[xX][0-9a-fA-F]+|0[bB][01]+|0[oO]?[0-7]+)$/;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?$/;

/**
 * What an unquoted value means to kubectl. Its parser is neither YAML 1.1 nor 1.2:
 * `no` is false and `0644` is octal, but `22:22` and dates are text. A number that JSON cannot carry exactly gives NaN.
 */
export function plainScalar(text: string): string | number | boolean | null {
  if (NULL.test(text)) {
    return null;
  }
  if (TRUE.test(text) || FALSE.test(text)) {
    return TRUE.test(text);
  }
  if (NOT_FINITE.test(text)) {
    return NaN;
  }
  const digits = /^[-+\d]/.test(text) ? text.replaceAll('_', '') : text;
  const [, sign, integer] = PREFIXED_INTEGER.exec(digits) ?? [];
  if (integer || /^[-+]?\d+$/.test(digits)) {
    const whole = integer
      ? Number(integer.replace(/^0(?=\d)/, '0o')) * (sign === '-' ? -1 : 1)
      : Number(digits);
    return Number.isSafeInteger(whole) ? whole : NaN;
  }
  return DECIMAL.test(digits) && Number.isFinite(Number(digits))
    ? Number(digits)
    : text;
}
