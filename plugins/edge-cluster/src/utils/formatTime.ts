import { DateTime } from 'luxon';

/** A moment in the user's locale, with its time zone. */
export function formatTime(iso: string): string {
  return DateTime.fromISO(iso).toLocaleString(DateTime.DATETIME_FULL);
}

/** A day in the user's locale. */
export function formatDate(iso: string): string {
  return DateTime.fromISO(iso).toLocaleString(DateTime.DATE_MED);
}

/** A moment in the user's locale and zone, short enough for a table. */
export function formatShortTime(iso: string): string {
  return DateTime.fromISO(iso).toLocaleString(DateTime.DATETIME_MED);
}
