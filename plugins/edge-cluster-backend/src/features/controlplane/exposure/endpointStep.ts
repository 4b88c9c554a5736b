import type { V1Service } from '@kubernetes/client-node';
import { isIP } from 'node:net';
import { hostApiAddress, hostApiClash, usesNodeAddresses } from '../../hosts';
import {
  advertising,
  apiAddresses,
  apiService,
  chooseNodeAddress,
  loadBalancerAddresses,
  podApiService,
} from '../../../distributions/common/apiService';
import {
  needsWorkerApiPolicy,
  workerApiPolicy,
} from '../namespace/networkPolicies';
import type { ApiAddresses } from '../../../distributions/Distribution';
import { DONE, stalled, waiting } from '../../../engine/results';
import { Kinds, type Stored } from '../../../kube/objects';
import { API_SERVICE } from '../../../model/names';
import { isRoutableIPv4 } from '../../../util/addresses';
import { withLatestWarning } from '../../../engine/workloads/diagnose';
import { NameResolver, RESOLVE_AGAIN_MS } from './resolveName';
import { ensureServerAddresses, removeApiServices } from './serverAddresses';
import {
  Step,
  StepContext,
  type StepResult,
  withLearned,
} from '../../../engine/Step';

const HOST_FACTS_MS = 60_000;

async function nodeAddress({
  plan,
  objects,
  status,
}: StepContext): Promise<string | undefined> {
  if (plan.spec.exposure.type !== 'NodePort') {
    return undefined;
  }
  return (
    plan.host.exposure.nodeAddress ??
    chooseNodeAddress(await objects.nodes(), status.address?.host)
  );
}

function isBalancer(service: Stored<V1Service> | undefined): boolean {
  return service?.spec?.type === 'LoadBalancer';
}

/** Finds whether the API's Service would catch, or does catch, the connections to the host's own API, and at which address. */
async function clashWithHostApi(
  { plan, host, status }: StepContext,
  existing: Stored<V1Service> | undefined,
): Promise<{ address?: string } | undefined> {
  if (
    plan.spec.exposure.type !== 'LoadBalancer' ||
    plan.apiPort !== host.apiPort
  ) {
    return undefined;
  }
  const given = existing ? loadBalancerAddresses(existing) : [];
  // The status keeps the clashing address after the Service has been removed.
  const last =
    status.address?.port === plan.apiPort
      ? [status.address.host].filter(isIP)
      : [];
  const addresses = given.length > 0 ? given : last;
  // A load balancer that exists stays while the host is too slow to be read.
  const facts = await host
    .facts(HOST_FACTS_MS)
    .catch(error => (isBalancer(existing) ? undefined : Promise.reject(error)));
  if (!facts || addresses.length === 0) {
    return facts && usesNodeAddresses(host, facts) ? {} : undefined;
  }
  const address = hostApiAddress(facts, addresses);
  return address ? { address } : undefined;
}

/** Removes a load balancer that clashes with the host's API. A Service of another type is harmless, and keeps its node port. */
async function withdraw(
  context: StepContext,
  existing: Stored<V1Service> | undefined,
): Promise<StepResult> {
  if (!existing || isBalancer(existing)) {
    await removeApiServices(context);
  }
  return {
    ...stalled('HostPortTaken', hostApiClash(context.plan.apiPort)),
    recheckInMs: HOST_FACTS_MS,
  };
}

/** Makes the addresses that nodes are sent to, and opens them to the workers. */
async function advertise(
  context: StepContext,
  api: ApiAddresses,
): Promise<StepResult> {
  const { plan, objects, status } = context;
  const { host } = api.dial;
  const resolver = new NameResolver(context);
  const isName = plan.spec.exposure.type !== 'ClusterIP' && !isIP(host);
  const resolved = isName ? await resolver.resolve(host) : [];
  const hasMoved = (status.endpoint ?? api.endpoint) !== api.endpoint;
  const learned = {
    endpoint: api.endpoint,
    endpointSince: hasMoved ? new Date().toISOString() : status.endpointSince,
    address: api.dial,
    deviceAddress: resolved[0] ?? (isRoutableIPv4(host) ? host : undefined),
  };
  const open = async (): Promise<StepResult> => {
    const addresses = await ensureServerAddresses(
      context,
      resolver,
      resolved.length > 0 ? advertising(api, resolved) : api,
    );
    const names = { resolvedNames: resolver.resolvedNames };
    if ('outcome' in addresses) {
      return { ...addresses, status: names };
    }
    if (needsWorkerApiPolicy(plan)) {
      await objects.ensure(workerApiPolicy(plan, addresses));
    }
    return {
      ...DONE,
      recheckInMs: isName ? RESOLVE_AGAIN_MS : undefined,
      outputs: { api: addresses },
      status: names,
    };
  };
  return withLearned({ status: learned }, open());
}

/** Gives pods on shared nodes their addresses of the API. This runs in every mode, so that the gate closes both. */
async function ensurePodApi(
  { plan, objects }: StepContext,
  service: Stored<V1Service>,
): Promise<Pick<ApiAddresses, 'clusterIps'>> {
  if (!plan.spec.workers.shared) {
    return {};
  }
  const { spec } = await objects.ensure<V1Service>(podApiService(plan));
  return {
    clusterIps: {
      api: service.spec?.clusterIP ?? '',
      https: spec?.clusterIP ?? '',
    },
  };
}

/** Makes the API's Service, and finds the address at which clients and nodes reach it. */
export const endpointStep: Step = {
  condition: 'EndpointReady',
  needs: ['NamespaceReady'],
  async run(context) {
    const { plan, objects } = context;
    const existing = await objects.get<V1Service>(Kinds.Service, {
      name: API_SERVICE,
      namespace: plan.namespace,
    });
    const clash = await clashWithHostApi(context, existing);
    if (clash) {
      const status = clash.address
        ? { address: { host: clash.address, port: plan.apiPort } }
        : {};
      return withLearned({ status }, withdraw(context, existing));
    }
    const service = await objects.ensure<V1Service>(apiService(plan, existing));
    const clusterIps = await ensurePodApi(context, service);
    const api = apiAddresses(plan, service, await nodeAddress(context));
    if (api) {
      return advertise(context, { ...api, ...clusterIps });
    }
    if (plan.spec.exposure.type === 'NodePort') {
      return waiting(
        'NoNodeAddress',
        "No node of the host has an address for the node port. Set the host's exposure.nodeAddress.",
      );
    }
    const message =
      `Waiting for the host's load balancer to give the Service ${plan.namespace}/${API_SERVICE} an address. ` +
      'A host without a load balancer needs NodePort or ClusterIP exposure.';
    return withLatestWarning(
      objects.client,
      service,
      waiting('NoLoadBalancerAddress', message),
    );
  },
};
