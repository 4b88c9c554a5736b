import { TooManyRequestsError } from '../../util/httpErrors';

/** docs/limits.md states these. */
const MAX_OPEN = { caller: 8, cluster: 24, backend: 256 };

/** Bounds the logs that are being sent, each of which holds two sockets. */
export class OpenLogs {
  private readonly open = new Set<{ caller: string; cluster: string }>();

  /** Counts a log as open, and returns the function that closes it. */
  add(caller: string, cluster: string): () => void {
    const logs = [...this.open];
    const bounds: Array<[string, unknown[], number]> = [
      [caller, logs.filter(log => log.caller === caller), MAX_OPEN.caller],
      [
        `The cluster "${cluster}"`,
        logs.filter(log => log.cluster === cluster),
        MAX_OPEN.cluster,
      ],
      ['The backend', logs, MAX_OPEN.backend],
    ];
    for (const [who, counted, max] of bounds) {
      if (counted.length >= max) {
        throw new TooManyRequestsError(
          `${who} has ${max} logs open, which is the limit. Try again when one is closed.`,
        );
      }
    }
    const log = { caller, cluster };
    this.open.add(log);
    return () => this.open.delete(log);
  }
}
