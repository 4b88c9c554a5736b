import { parseDurationSeconds } from '@edge-cluster/backstage-plugin-edge-cluster-common';

const USUAL = ['10m', '1h', '8h', '1d', '7d', '30d'];

export interface LifeLimits {
  preferred: string;
  longest: string;
  shortestSeconds?: number;
}

/** The lives on offer for a credential and the one to start with, in seconds. */
export function lifeChoices(limits: LifeLimits): {
  choices: number[];
  initial: number;
} {
  const toSeconds = (duration: string): number =>
    Math.max(limits.shortestSeconds ?? 1, parseDurationSeconds(duration) ?? 0);
  const longest = toSeconds(limits.longest);
  const initial = Math.min(toSeconds(limits.preferred), longest);
  const all = new Set([...USUAL.map(toSeconds), initial, longest]);
  const choices = [...all]
    .filter(life => life <= longest)
    .sort((a, b) => a - b);
  return { choices, initial };
}
