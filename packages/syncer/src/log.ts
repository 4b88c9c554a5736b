const MAX_LINES_A_MINUTE = 200;

const recent = new Set<string>();
setInterval(() => recent.clear(), 60_000).unref();

/** Logs each line at most once a minute, since a failure is retried for as long as it lasts. */
export function logFailure(what: string, error: unknown): void {
  const line = `${what}: ${(error as Error).message}\n`;
  if (!recent.has(line) && recent.size < MAX_LINES_A_MINUTE) {
    recent.add(line);
    process.stderr.write(line);
  }
}
