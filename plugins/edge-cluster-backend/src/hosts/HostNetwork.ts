import type { V1EndpointSlice } from '@kubernetes/client-node';
import { lookup } from 'node:dns/promises';
import { ignoreStatus } from '../kube/KubeApiError';
import { Kinds, type Stored } from '../kube/objects';
import { errorMessage } from '../util/errorMessage';
import { Recent } from '../util/Recent';
import { untilAborted } from '../util/timing';
import type { Host } from './Host';
import { rangesOf } from './knownRanges';

const LIFE_MS = 5 * 60_000;
const LOOKUP_TIMEOUT_MS = 5_000;

/** The addresses of a host that no watch follows. */
export interface HostNetwork {
  serviceRanges: string[];
  podAddresses: string[];
  /** Those of its DNS Services. A cache on each node may answer there, and is then no pod to a policy. */
  dnsAddresses?: string[];
  /** Where the API's Service leads. Undefined if the backend may not ask. */
  apiEndpoints?: string[];
  /** Where the backend calls the API, which may be a balancer in front of those. */
  dialAddresses: string[];
}

/** Keeps the last good reading of a host's addresses. */
export class HostNetworkReader {
  private last?: HostNetwork;
  private readonly recent = new Recent(() => this.read());
  // This one never rejects, so a host that cannot answer is not asked again by every reconcile.
  private readonly refresh = new Recent(() =>
    this.recent
      .get(LIFE_MS)
      .catch(error =>
        this.host.logger.warn(
          `Cannot read the host's addresses: ${errorMessage(error)}`,
        ),
      ),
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
    const [serviceRanges, { pods = [], services = [] }, slice, dialAddresses] =
      await Promise.all([
        rangesOf(client, Kinds.ServiceCIDR),
        // The checks read the pods too, and one list serves both.
        this.host.facts(500),
        ignoreStatus(
          403,
          client
            .get<Stored<V1EndpointSlice>>(Kinds.EndpointSlice, {
              name: 'kubernetes',
              namespace: 'default',
            })
            .then(found => found?.endpoints ?? []),
        ),
        this.dialAddresses(),
      ]);
    const { dns } = this.host.config.networkPolicies;
    this.last = {
      dnsAddresses: services
        .filter(
          ({ namespace, ports }) =>
            ports.includes(53) &&
            dns.some(peer => peer.namespace === namespace),
        )
        .flatMap(({ clusterIps = [] }) => clusterIps),
      serviceRanges,
      podAddresses: pods.flatMap(({ addresses = [] }) => addresses),
      apiEndpoints: slice?.flatMap(({ addresses }) => addresses),
      dialAddresses,
    };
    return this.last;
  }

  /** A backend behind a proxy may be unable to resolve the name at all, so a failure is no error. */
  private async dialAddresses(): Promise<string[]> {
    const { url } = await this.host.client.transport.connection();
    const answers = await untilAborted(
      lookup(url.hostname.replace(/^\[|\]$/g, ''), { all: true }),
      AbortSignal.timeout(LOOKUP_TIMEOUT_MS),
    ).catch(() => undefined);
    return (
      answers?.map(({ address }) => address) ?? this.last?.dialAddresses ?? []
    );
  }
}
