import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isRoutableIPv4 } from '../../../util/addresses';
import { withTimeout } from '../../../util/timing';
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

/** Resolves the names of load balancers that have no address, since endpoints cannot be names. */
export class NameResolver {
  /** What it has answered, for the status. */
  resolvedNames?: Record<string, string[]>;

  constructor(
    private readonly context: Pick<StepContext, 'runtime' | 'cluster'>,
  ) {}

  /** The name's IPv4 addresses. Empty if the name has never resolved. */
  async resolve(name: string): Promise<string[]> {
    const { runtime, cluster } = this.context;
    const work = (): Promise<LookupAddress[]> =>
      withTimeout(
        LOOKUP_TIMEOUT_MS,
        lookup(name, { family: 4, all: true }),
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
    this.resolvedNames = { ...this.resolvedNames, [name]: addresses };
    return addresses;
  }
}
