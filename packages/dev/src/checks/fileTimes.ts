import { relative } from 'node:path';

/** A test file in jest's `--json` report. Its times are in milliseconds. */
export interface FileResult {
  name: string;
  startTime: number;
  endTime: number;
}

/** A line for each test file, slowest first. */
export function formatFileTimes(files: FileResult[], root: string): string[] {
  return files
    .map(({ name, startTime, endTime }) => ({ name, ms: endTime - startTime }))
    .sort((a, b) => b.ms - a.ms)
    .map(
      ({ name, ms }) =>
        `${(ms / 1000).toFixed(1).padStart(7)} s  ${relative(root, name)}`,
    );
}
