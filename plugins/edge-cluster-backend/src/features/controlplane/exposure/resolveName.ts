import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isRoutableIPv4 } from '../../../util/addresses';
import { untilAborted } from '../../../util/timing';
import type { StepContext } from '../../../engine/Step';

export const RESOLVE_AGAIN_MS = 60_000;
const LOOKUP_TIMEOUT_MS = 5_000;

/**
 * The addresses for a certificate to cover, with the one for nodes first. A change of the set restarts
 * the servers, so the set stays while any of it is among the answers, as when one zone of a balancer drops out.
 */
export function chooseAddresses(
  covered: string[],
  answers: string[],
): string[] {
  const live = covered.find(address => answers.includes(address));
  if (live) {
    return [live, ...covered.filter(address => address !== live)];
  }
  return answers.length > 0 ? answers.toSorted() : covered;
}

/** The IPv4 addresses of a load balancer that has only a name, since endpoints cannot be names. None if it has never resolved. */
export async function resolveName(
  { runtime, record, cluster }: StepContext,
  name: string,
): Promise<string[]> {
  const work = (): Promise<LookupAddress[]> =>
    untilAborted(
      lookup(name, { family: 4, all: true }),
      AbortSignal.timeout(LOOKUP_TIMEOUT_MS),
    ).catch(() => []);
  const answers = await runtime.cached(
    `resolve ${name}`,
    name,
    work,
    RESOLVE_AGAIN_MS,
  );
  const { resolvedNames, address, deviceAddress } = cluster.status ?? {};
  const present =
    address?.host === name && deviceAddress ? [deviceAddress] : [];
  const addresses = chooseAddresses(
    resolvedNames?.[name] ?? present,
    answers.map(answer => answer.address).filter(isRoutableIPv4),
  );
  record.resolvedNames = { ...record.resolvedNames, [name]: addresses };
  return addresses;
}
