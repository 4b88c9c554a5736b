import {
  parseDurationSeconds,
  parseQuantity,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

export const MIB = 1024 ** 2;

/** For text that a schema has already checked. Throws where `parseDurationSeconds` gives undefined. */
export function durationMs(text: string): number {
  const seconds = parseDurationSeconds(text);
  if (seconds === undefined) {
    throw new Error(`"${text}" is not a duration`);
  }
  return seconds * 1000;
}

/** For text that a schema has already checked. Throws where `parseQuantity` gives undefined. */
export function quantityOf(text: string): number {
  const amount = parseQuantity(text);
  if (amount === undefined) {
    throw new Error(`"${text}" is not a quantity`);
  }
  return amount;
}
