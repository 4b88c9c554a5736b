import { relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';

const SLOWEST_FILES = 50;
const MAX_FAILURE_LINES = 40;
const MAX_LINE_LENGTH = 300;

/** A test file in jest's `--json` report. Its times are in milliseconds. */
export interface FileResult {
  name: string;
  startTime: number;
  endTime: number;
  /** What jest has printed about the file's failures. */
  message: string;
}

/** A line for each of the slowest test files, slowest first. */
export function formatFileTimes(files: FileResult[], root: string): string[] {
  return files
    .map(({ name, startTime, endTime }) => ({ name, ms: endTime - startTime }))
    .sort((a, b) => b.ms - a.ms)
    .slice(0, SLOWEST_FILES)
    .map(
      ({ name, ms }) =>
        `${(ms / 1000).toFixed(1).padStart(7)} s  ${relative(root, name)}`,
    );
}

/** The start of a file's failures, for a reader who sees only the end of a long log. Empty if it has none. */
export function formatFailures(
  { name, message }: FileResult,
  root: string,
): string[] {
  const lines = stripVTControlCharacters(message)
    .split('\n')
    .filter(line => line.trim())
    .slice(0, MAX_FAILURE_LINES)
    .map(line => line.slice(0, MAX_LINE_LENGTH));
  return lines.length > 0 ? [`In ${relative(root, name)}:`, ...lines] : [];
}
