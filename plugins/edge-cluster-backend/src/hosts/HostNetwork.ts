import type { V1EndpointSlice } from '@kubernetes/client-node';
import { lookup } from 'node:dns/promises';
import { ignoreStatus } from '../kube/KubeApiError';
import { Kinds, type Stored } from '../kube/objects';
import { errorMessage } from '../util/errorMessage';
import { Recent } from '../util/Recent';
import { withTimeout } from '../util/timing';
import type { Host } from './Host';
import { dnsServices } from './HostFacts';
import { rangesOf } from './knownRanges';

const LIFE_MS = 5 * 60_000;
const LOOKUP_TIMEOUT_MS = 5_000;

/** The addresses of a host that no watch follows. */
export interface HostNetwork {
  serviceRanges: string[];
  podAddresses: string[];
  /** The DNS Services' addresses. A node-local cache may answer there, which no pod selector matches. */
  dnsAddresses?: string[];
  /** The endpoints of the host's `kubernetes` Service. Undefined if the backend may not read them. */
  apiEndpoints?: string[];
  /** The addresses that the backend dials, which may be a load balancer in front of the endpoints. */
  dialAddresses: string[];
}

/** Keeps the last good reading of a host's addresses. */
export class HostNetworkReader {
  private last?: HostNetwork;
  private readonly recent = new Recent(() => this.read());
  // `refresh` caches failures too, so that not every reconcile asks a host that cannot answer.
  private readonly refresh = new Recent(() =>
    this.get(LIFE_MS).catch(error => {
      const cause = errorMessage(error);
      this.host.logger.warn(`Cannot read the host's addresses: ${cause}`);
    }),
  );

  constructor(private readonly host: Host) {}

  get(maxAgeMs: number): Promise<HostNetwork> {
    return this.recent.get(maxAgeMs);
  }

  /** Waits only for the first reading. Later ones are made in the background. */
  async latest(): Promise<HostNetwork> {
    if (!this.last) {
      return this.get(LIFE_MS);
    }
    void this.refresh.get(LIFE_MS / 10);
    return this.last;
  }

  private async read(): Promise<HostNetwork> {
    const { client } = this.host;
    const api = { name: 'kubernetes', namespace: 'default' };
    const endpoints = client
      .get<Stored<V1EndpointSlice>>(Kinds.EndpointSlice, api)
      .then(slice => (slice?.endpoints ?? []).flatMap(each => each.addresses));
    const [serviceRanges, facts, apiEndpoints, dialAddresses] =
      await Promise.all([
        rangesOf(client, Kinds.ServiceCIDR),
        // The checks read the pods too, and one list serves both.
        this.host.facts(500),
        ignoreStatus(403, endpoints),
        this.dialAddresses(),
      ]);
    const dns = dnsServices(facts, this.host.config);
    this.last = {
      dnsAddresses: dns.flatMap(({ clusterIps = [] }) => clusterIps),
      serviceRanges,
      podAddresses: facts.pods?.flatMap(pod => pod.addresses ?? []) ?? [],
      apiEndpoints,
      dialAddresses,
    };
    return this.last;
  }

  /** A backend behind a proxy may be unable to resolve the name, so a failed lookup is ignored. */
  private async dialAddresses(): Promise<string[]> {
    const { url } = await this.host.client.transport.connection();
    const name = url.hostname.replace(/^\[|\]$/g, '');
    return withTimeout(LOOKUP_TIMEOUT_MS, lookup(name, { all: true })).then(
      answers => answers.map(({ address }) => address),
      () => this.last?.dialAddresses ?? [],
    );
  }
}
