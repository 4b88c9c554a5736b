import { parseDurationSeconds } from '@edge-cluster/backstage-plugin-edge-cluster-common';

const USUAL = ['10m', '1h', '8h', '1d', '7d', '30d'];

export interface TtlLimits {
  preferred: string;
  longest: string;
  shortestSeconds?: number;
}

/** The TTLs on offer for a credential, and the preselected one, in seconds. */
export function ttlChoices(limits: TtlLimits): {
  choices: number[];
  initial: number;
} {
  const toSeconds = (duration: string): number =>
    Math.max(limits.shortestSeconds ?? 1, parseDurationSeconds(duration) ?? 0);
  const longest = toSeconds(limits.longest);
  const initial = Math.min(toSeconds(limits.preferred), longest);
  const all = new Set([...USUAL.map(toSeconds), initial, longest]);
  const choices = [...all].filter(ttl => ttl <= longest).sort((a, b) => a - b);
  return { choices, initial };
}
