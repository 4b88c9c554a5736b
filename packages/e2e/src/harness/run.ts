import { execFile } from 'node:child_process';
import { basename } from 'node:path';

export interface RunOptions {
  /** For standard input. An object is sent as JSON. */
  input?: string | object;
  timeoutMs?: number;
  /** Added to this process's environment. */
  env?: NodeJS.ProcessEnv;
}

/** Gives a program's output. If it fails, the error holds what it printed. */
export function run(
  program: string,
  args: string[],
  { input, env, timeoutMs = 180_000 }: RunOptions = {},
): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(
      program,
      args,
      {
        timeout: timeoutMs,
        maxBuffer: 64 * 1024 * 1024,
        env: { ...process.env, ...env },
      },
      (error, stdout, stderr) => {
        if (!error) {
          resolve(stdout);
          return;
        }
        const command = [basename(program), ...args].join(' ');
        const ending = error.killed ? 'timed out' : `ended with ${error.code}`;
        reject(new Error(`${command} ${ending}: ${stderr || stdout}`));
      },
    );
    // A program may exit without reading. Its exit code tells the outcome.
    child.stdin?.on('error', () => {});
    child.stdin?.end(typeof input === 'object' ? JSON.stringify(input) : input);
  });
}
