// Only the host's addresses lead anywhere, so each Service in the cluster takes the ClusterIP of its twin.
// Then the cluster's own DNS, and any program that reads the Service, have the right address.
import { reportingRefusal } from '../cluster/events.ts';
import type { Context } from '../Context.ts';
import { Kinds, pathOf, pick, type Service } from '../kube/objects.ts';
import { WorkQueue } from '../kube/WorkQueue.ts';
import { hostLabels, hostName } from '../names.ts';
import { ensureTwin, follow, removeTwin, twinMetadata } from '../twins.ts';

const RESERVATION_MS = 15_000;
const MAX_RESERVATIONS = 1_000;

/** On a Service whose address is being changed: the spec that it had. */
const FORMER_SPEC_ANNOTATION = 'edgecluster.dev/readdressing';

/** Pods hold this twin's address for life, so it outlives the cluster's own Service. */
const DNS: Service = {
  metadata: { namespace: 'kube-system', name: 'kube-dns' },
  spec: {
    selector: { 'k8s-app': 'kube-dns' },
    ports: [{ name: 'dns', port: 53, protocol: 'UDP' }],
  },
};
const DNS_KEY = hostName(DNS.metadata);
const API_KEY = hostName({ namespace: 'default', name: 'kubernetes' });

function isHeadless({ spec }: Service): boolean {
  return spec.clusterIP === 'None';
}

/** A headless Service needs a twin only as the backend of an Ingress, so one without ports needs none. */
export function needsTwin({ metadata, spec }: Service): boolean {
  return (
    spec.type !== 'ExternalName' &&
    Boolean(spec.ports?.length) &&
    hostName(metadata) !== API_KEY
  );
}

function hostService(context: Context, service: Service): Service {
  const { metadata, spec } = service;
  const hasSelector = Object.keys(spec.selector ?? {}).length > 0;
  return {
    // A Service has no UID yet when its twin is made.
    metadata: twinMetadata(context, {
      metadata: pick(metadata, ['namespace', 'name']),
    }),
    spec: {
      ...pick(spec, ['publishNotReadyAddresses']),
      ...pick(spec, ['sessionAffinity', 'sessionAffinityConfig']),
      clusterIP: isHeadless(service) ? 'None' : undefined,
      ipFamilies: ['IPv4'],
      selector: hasSelector
        ? hostLabels(metadata.namespace, spec.selector)
        : undefined,
      ports: spec.ports?.map(port =>
        pick(port, ['name', 'protocol', 'appProtocol', 'port', 'targetPort']),
      ),
    },
  };
}

export class Services {
  readonly #context: Context;
  readonly #queue = new WorkQueue('Service', key => this.#sync(key));
  /** The Services that the API server is about to create. */
  readonly #reserved = new Map<string, { service: Service; until: number }>();

  constructor(context: Context) {
    this.#context = context;
  }

  start(): Promise<void> {
    const { tenant, host } = this.#context;
    tenant.services.onChange(
      (key, _, after) => after && this.#reserved.delete(key),
    );
    return follow(this.#queue, tenant.services, host.services);
  }

  async dnsAddress(): Promise<string> {
    const { services } = this.#context.host;
    await (services.get(DNS_KEY) ?? this.#queue.run(DNS_KEY));
    return String(services.get(DNS_KEY)?.spec.clusterIP);
  }

  /** Makes the twin of a Service that is being created, and resolves to its address. */
  async reserve(service: Service): Promise<string | undefined> {
    const { tenant, host } = this.#context;
    const key = hostName(service.metadata);
    // With an address that is in use, the API server would not say that the Service exists.
    if (tenant.services.get(key) || this.#reserved.size >= MAX_RESERVATIONS) {
      return undefined;
    }
    this.#reserved.set(key, { service, until: Date.now() + RESERVATION_MS });
    await this.#queue.run(key).catch(error => {
      this.#reserved.delete(key);
      throw error;
    });
    const address = host.services.get(key)?.spec.clusterIP;
    return address === 'None' ? undefined : address;
  }

  #reservation(key: string): Service | undefined {
    const { service, until = 0 } = this.#reserved.get(key) ?? {};
    if (until <= Date.now()) {
      this.#reserved.delete(key);
      return undefined;
    }
    this.#queue.addAfter(key, until - Date.now());
    return service;
  }

  async #sync(key: string): Promise<void> {
    const context = this.#context;
    const twins = context.host.services;
    const live = context.tenant.services.get(key);
    const former = live?.metadata.annotations?.[FORMER_SPEC_ANNOTATION];
    const service: Service | undefined =
      live && former
        ? { ...live, spec: JSON.parse(former) }
        : live ?? this.#reservation(key);
    const twin = twins.get(key);
    if (
      key === DNS_KEY &&
      (!service || isHeadless(service) || !needsTwin(service))
    ) {
      await (twin ?? ensureTwin(twins, hostService(context, DNS)));
      return;
    }
    // A twin cannot gain or lose its address. Its deletion brings the key here again.
    if (
      !service ||
      !needsTwin(service) ||
      (twin && isHeadless(twin) !== isHeadless(service))
    ) {
      await removeTwin(twins, key);
      return;
    }
    const write = ensureTwin(twins, hostService(context, service));
    if (!live) {
      await write;
      return;
    }
    const { spec } = await reportingRefusal(
      context,
      Kinds.Service,
      live,
      'NotSynced',
      write,
    );
    if (live.spec.clusterIP !== spec.clusterIP) {
      await this.#readdress(live, service.spec, String(spec.clusterIP));
    } else if (live.spec.type === 'LoadBalancer' && !isHeadless(live)) {
      await this.#publish(live);
    }
  }

  /**
   * Changes the address of a Service that was made without the webhook, or on another host. An address is
   * immutable, but a Service gives it up as an ExternalName. That takes two writes, and keeps the object.
   */
  async #readdress(
    { metadata, spec: { type } }: Service,
    spec: Service['spec'],
    clusterIP: string,
  ): Promise<void> {
    const { tenant, tenantApi } = this.#context;
    const [former, change] =
      type === 'ExternalName'
        ? [
            null,
            { ...spec, clusterIP, clusterIPs: [clusterIP], externalName: null },
          ]
        : [
            JSON.stringify(spec),
            { type: 'ExternalName', externalName: 'readdressing.invalid' },
          ];
    tenant.services.observe(
      await tenantApi.patch<Service>(pathOf(Kinds.Service, metadata), {
        metadata: {
          resourceVersion: metadata.resourceVersion,
          annotations: { [FORMER_SPEC_ANNOTATION]: former },
        },
        spec: change,
      }),
    );
  }

  /** Helm waits until a LoadBalancer has an address. It gets its ClusterIP, which works inside the cluster. */
  async #publish({ metadata, spec, status }: Service): Promise<void> {
    const ip = spec.clusterIP;
    if (
      !spec.loadBalancerClass &&
      status?.loadBalancer?.ingress?.[0]?.ip !== ip
    ) {
      await this.#context.tenantApi.patch(
        pathOf(Kinds.Service, metadata, 'status'),
        { status: { loadBalancer: { ingress: [{ ip }] } } },
      );
    }
  }
}
