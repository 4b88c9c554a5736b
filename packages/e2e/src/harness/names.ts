import { randomBytes } from 'node:crypto';

const names = new Set<string>();

/** Has any cluster of this name deleted once the test file ends. */
export function removeLater(name: string): string {
  names.add(name);
  return name;
}

/** A new name. A cluster that gets it, in whatever way, is deleted once the test file ends. */
export function uniqueName(prefix = 'e2e'): string {
  return removeLater(`${prefix}-${randomBytes(3).toString('hex')}`);
}

export function namesToRemove(): string[] {
  return [...names];
}
