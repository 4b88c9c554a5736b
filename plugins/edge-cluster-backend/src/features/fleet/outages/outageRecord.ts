import { z } from 'zod';
import { parseJson } from '../../../util/json';

// A stored format. A new field must be optional, and any other change needs a new version.
// Times are in milliseconds since 1970.
const memberSchema = z.object({
  id: z.string(),
  name: z.string(),
  total: z.int(),
  /** How many of its devices the recipient takes to be offline. */
  offline: z.int(),
  /** Since when fewer have been offline. */
  betterSince: z.number().optional(),
});

const outageSchema = z.object({
  /** Part of the notification's scope, so that a later one takes its place. */
  id: z.string(),
  /** When clusters were last added. */
  grownAt: z.number(),
  clusters: z.array(memberSchema),
  /** Present until Backstage has taken the latest notification. No backend sends it before this time. */
  sendAt: z.number().optional(),
});

const recordSchema = z.object({
  formatVersion: z.literal(1),
  outages: z.array(outageSchema),
});

export type Member = z.infer<typeof memberSchema>;

/** Clusters that one recipient hears of in one notification, and in one all-clear. */
export type Outage = z.infer<typeof outageSchema>;

/** Empty for a record in another format. */
export function parseOutages(text: string): Outage[] {
  return recordSchema.safeParse(parseJson(text)).data?.outages ?? [];
}

export function outagesText(outages: Outage[]): string {
  return JSON.stringify({ formatVersion: 1, outages });
}

export function isOver({ clusters }: Outage): boolean {
  return clusters.every(({ offline }) => offline === 0);
}
