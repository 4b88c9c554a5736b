export type Flags = Record<string, string | number | boolean>;

export function toArguments(flags: Flags): string[] {
  return Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
}

/** For Go programs: it trades memory for CPU time. */
export const lessGarbageCollection = { GOGC: '300' };
