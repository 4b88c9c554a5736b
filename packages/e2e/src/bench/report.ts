import { availableParallelism, cpus, totalmem } from 'node:os';
import { onSandbox } from '../harness';

function spread(values: number[], unit: string, digits: number): string {
  const sorted = [...values].sort((a, b) => a - b);
  const last = sorted.length - 1;
  const [median, least, most] = [
    (sorted[Math.floor(last / 2)] + sorted[Math.ceil(last / 2)]) / 2,
    sorted[0],
    sorted[last],
  ].map(value => value.toFixed(digits));
  return `${median} ${unit} (${least}–${most})`;
}

/** Seconds as "median (least–most)". */
export function summarize(seconds: number[]): string {
  return spread(seconds, 's', 1);
}

export function summarizeMs(milliseconds: number[]): string {
  return spread(milliseconds, 'ms', 0);
}

/** A Markdown table. The first row holds the titles. */
export function formatTable([titles, ...rows]: string[][]): string {
  const widths = titles.map((title, column) =>
    Math.max(title.length, ...rows.map(row => row[column].length)),
  );
  return [titles, widths.map(width => '-'.repeat(width)), ...rows]
    .map(row => row.map((cell, column) => cell.padEnd(widths[column])))
    .map(cells => `| ${cells.join(' | ')} |`)
    .join('\n');
}

export function describeMachine(): string {
  const memory = Math.round(totalmem() / 2 ** 30);
  const host = onSandbox
    ? 'the sandbox'
    : `context ${process.env.EDGE_CLUSTER_CONTEXT}`;
  return `${host}, from ${availableParallelism()} cores (${
    cpus()[0].model
  }) and ${memory} GiB`;
}
