/** Takes a piece of output as it is. */
export type Write = (text: string) => void;

export const writeNow: Write = text => void process.stdout.write(text);

export function print(line: string): void {
  process.stdout.write(`${line}\n`);
}

/** Goes to stderr, so that the output of `./dev kubectl …` can be piped. */
export function progress(line: string): void {
  process.stderr.write(`${line}\n`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function lastLines(text: string, count: number): string {
  return text.trimEnd().split('\n').slice(-count).join('\n');
}
