const UNITS = ['Ki', 'Mi', 'Gi', 'Ti'];

/** A size in the units that storage is asked for in, such as `12.5Mi` or `1Gi`. */
export function formatBytes(bytes: number): string {
  let size = bytes / 1024;
  let unit = 0;
  while (Math.round(size) >= 1024 && unit < UNITS.length - 1) {
    size /= 1024;
    unit++;
  }
  return `${Number(size.toFixed(1))}${UNITS[unit]}`;
}
