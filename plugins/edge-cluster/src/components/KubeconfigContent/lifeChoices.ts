import {
  parseDurationSeconds,
  type Options,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

// Kubernetes issues no token for less than ten minutes.
const SHORTEST = 600;
const USUAL = ['10m', '1h', '8h', '1d', '7d', '30d'];

function toSeconds(duration: string): number {
  return Math.max(SHORTEST, parseDurationSeconds(duration) ?? 0);
}

/** The lives on offer and the one to start with, in seconds. */
export function lifeChoices(limits: Options['limits']): {
  choices: number[];
  initial: number;
} {
  const longest = toSeconds(limits.maxKubeconfigTtl);
  const initial = Math.min(toSeconds(limits.defaultKubeconfigTtl), longest);
  const all = new Set([...USUAL.map(toSeconds), initial, longest]);
  const choices = [...all]
    .filter(life => life <= longest)
    .sort((a, b) => a - b);
  return { choices, initial };
}
