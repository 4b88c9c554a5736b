const DURATION =
  /^(?:(\d{1,6})d)?(?:(\d{1,6})h)?(?:(\d{1,6})m)?(?:(\d{1,9})s)?$/;
const UNITS: ReadonlyArray<readonly [string, number]> = [
  ['d', 86_400],
  ['h', 3_600],
  ['m', 60],
  ['s', 1],
];

/** Reads a duration such as `8h` or `1h30m` as seconds. Anything else gives undefined. @internal */
export function parseDurationSeconds(text: string): number | undefined {
  const match = text === '' ? null : DURATION.exec(text);
  if (!match) {
    return undefined;
  }
  return UNITS.reduce(
    (total, [, seconds], index) =>
      total + Number(match[index + 1] ?? 0) * seconds,
    0,
  );
}

/** Writes whole seconds in the form that {@link parseDurationSeconds} reads. @internal */
export function formatDurationSeconds(total: number): string {
  let rest = total;
  let text = '';
  for (const [unit, seconds] of UNITS) {
    const count = Math.floor(rest / seconds);
    rest -= count * seconds;
    text += count > 0 ? `${count}${unit}` : '';
  }
  return text || '0s';
}
