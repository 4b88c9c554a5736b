import { execFile } from 'node:child_process';
import { basename } from 'node:path';

export interface RunOptions {
  cwd?: string;
  env?: Record<string, string>;
  /** For standard input. */
  input?: string;
  timeoutMs?: number;
}

/** Runs a program to its end and gives its output. A failure quotes the end of its errors. */
export function run(
  program: string,
  args: string[],
  { cwd, env, input, timeoutMs = 60_000 }: RunOptions = {},
): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(
      program,
      args,
      {
        cwd,
        env: { ...process.env, ...env },
        timeout: timeoutMs,
        maxBuffer: 2 ** 26,
      },
      (error, stdout, stderr) => {
        if (!error) {
          resolve(stdout);
          return;
        }
        const reason = error.killed
          ? `no result in ${timeoutMs / 1000} s`
          : lastLines(stderr || stdout, 5) || error.message;
        reject(
          new Error(
            `${basename(program)} ${args.join(' ')} failed: ${reason}`,
            { cause: error },
          ),
        );
      },
    )
      // A program may exit without reading. Its exit code tells the outcome.
      .stdin?.on('error', () => {})
      .end(input);
  });
}

export function lastLines(text: string, count: number): string {
  return text.trim().split('\n').slice(-count).join('\n');
}
