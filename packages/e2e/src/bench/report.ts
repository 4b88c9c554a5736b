import { availableParallelism, cpus, totalmem } from 'node:os';
import { onSandbox } from '../harness';

export const RUNS = Number(process.env.EDGE_CLUSTER_BENCH_RUNS ?? 5);
if (!Number.isInteger(RUNS) || RUNS < 1) {
  throw new Error('EDGE_CLUSTER_BENCH_RUNS must be a whole number from 1.');
}

function ascending(values: number[]): number[] {
  return [...values].sort((a, b) => a - b);
}

export function median(values: number[]): number {
  const sorted = ascending(values);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** By nearest rank, so of fewer than 20 values it is the largest. */
export function p95(values: number[]): number {
  return ascending(values)[Math.ceil(values.length * 0.95) - 1];
}

/** Milliseconds as "median (p95)". */
export function summarize(values: number[], unit: 's' | 'ms'): string {
  const [middle, high] = [median(values), p95(values)].map(ms =>
    unit === 's' ? (ms / 1000).toFixed(2) : ms.toFixed(1),
  );
  return `${middle} ${unit} (${high})`;
}

export function mib(bytes: number, digits: number = 0): string {
  return `${(bytes / 2 ** 20).toFixed(digits)} MiB`;
}

/** Of the medians. */
export function ratio(values: number[], baseline: number[]): string {
  return `${(median(values) / median(baseline)).toFixed(2)}×`;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

function formatTable([titles, ...rows]: string[][]): string {
  const widths = titles.map((title, column) =>
    Math.max(title.length, ...rows.map(row => row[column].length)),
  );
  return [titles, widths.map(width => '-'.repeat(width)), ...rows]
    .map(row => row.map((cell, column) => cell.padEnd(widths[column])))
    .map(cells => `| ${cells.join(' | ')} |`)
    .join('\n');
}

function describeMachine(): string {
  const memory = Math.round(totalmem() / 2 ** 30);
  const host = onSandbox
    ? 'the sandbox'
    : `context ${process.env.EDGE_CLUSTER_CONTEXT}`;
  return `${host}, from ${availableParallelism()} cores (${
    cpus()[0].model
  }) and ${memory} GiB`;
}

/** Prints a Markdown table. The first row holds the titles. */
export function printTable(title: string, rows: string[][]): void {
  process.stdout.write(
    `\n${title}, on ${describeMachine()}\n\n${formatTable(rows)}\n\n`,
  );
}
