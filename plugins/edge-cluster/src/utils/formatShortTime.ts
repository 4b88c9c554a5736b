import { DateTime } from 'luxon';

/** A moment in the user's locale and zone, short enough for a table. */
export function formatShortTime(iso: string): string {
  return DateTime.fromISO(iso).toLocaleString(DateTime.DATETIME_MED);
}
