import { formatDurationSeconds } from '@edge-cluster/backstage-plugin-edge-cluster-common';

const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

// Pairs of an age and the precision from that age on.
const PRECISIONS = [
  [7 * DAY, DAY],
  [DAY, HOUR],
  [10 * MINUTE, MINUTE],
];

/** A short age such as `45s`, `3h20m` or `12d`. */
export function formatAge(ageMs: number): string {
  // The browser's clock may be behind the cluster's.
  const seconds = Math.max(0, ageMs / 1000);
  const step = PRECISIONS.find(([from]) => seconds >= from)?.[1] ?? 1;
  return formatDurationSeconds(Math.floor(seconds / step) * step);
}
