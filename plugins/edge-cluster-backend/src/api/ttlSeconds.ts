import { invalidField } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { TtlLimits } from '../config/readSettings';
import { durationMs } from '../util/units';

/** The life of a credential that a request asks for. `subject` is what to call the request in a refusal. */
export function ttlSeconds(
  subject: string,
  ttl: string | undefined,
  limits: TtlLimits,
): number {
  const seconds = ttl ? durationMs(ttl) / 1000 : limits.defaultSeconds;
  if (seconds < limits.minSeconds || seconds > limits.maxSeconds) {
    throw invalidField(subject, 'ttl', `must be ${limits.range}`);
  }
  return seconds;
}
