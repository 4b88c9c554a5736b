import { createHash } from 'node:crypto';

/** Decides where a short run crashes, and the order and timing of faults. */
export const SEED = process.env.EDGE_CLUSTER_FAULT_SEED || '1';

/** From 0 up to 1, and always the same for one seed and topic. */
export function chance(topic: string): number {
  const hash = createHash('sha256').update(`${SEED} ${topic}`).digest();
  return hash.readUInt32BE() / 2 ** 32;
}

export function shuffled<Item extends string>(items: Item[]): Item[] {
  return [...items].sort((a, b) => chance(a) - chance(b));
}
