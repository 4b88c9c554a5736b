export function logFailure(what: string, error: unknown): void {
  process.stderr.write(`${what}: ${(error as Error).message}\n`);
}
