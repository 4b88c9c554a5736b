import type { V1Service } from '@kubernetes/client-node';
import { isIP } from 'node:net';
import {
  hostApiAddress,
  hostApiClash,
  usesNodeAddresses,
} from '../../hosts/checks/balancer';
import {
  advertising,
  apiAddresses,
  apiService,
  chooseNodeAddress,
  loadBalancerAddresses,
} from '../../../distributions/common/apiService';
import {
  needsWorkerApiPolicy,
  workerApiPolicy,
} from '../namespace/networkPolicies';
import type { ApiAddresses } from '../../../distributions/Distribution';
import { Kinds, type Stored } from '../../../kube/objects';
import { API_SERVICE } from '../../../model/names';
import { isRoutableIPv4 } from '../../../util/addresses';
import { withLatestWarning } from '../../../engine/workloads/diagnose';
import { RESOLVE_AGAIN_MS, resolveName } from './resolveName';
import { ensureServerAddresses, removeApiServices } from './serverAddresses';
import {
  DONE,
  stalled,
  Step,
  StepContext,
  type StepResult,
  waiting,
} from '../../../engine/Step';

const HOST_FACTS_MS = 60_000;

async function nodeAddress({
  plan,
  objects,
  record,
}: StepContext): Promise<string | undefined> {
  if (plan.spec.exposure.type !== 'NodePort') {
    return undefined;
  }
  return (
    plan.host.exposure.nodeAddress ??
    chooseNodeAddress(await objects.nodes(), record.address?.host)
  );
}

function isBalancer(service: Stored<V1Service> | undefined): boolean {
  return service?.spec?.type === 'LoadBalancer';
}

/** Whether the API's Service would catch, or does catch, the connections to the host's own API. */
async function takesHostApi(
  { plan, host, record }: StepContext,
  existing: Stored<V1Service> | undefined,
): Promise<boolean> {
  if (
    plan.spec.exposure.type !== 'LoadBalancer' ||
    plan.apiPort !== host.apiPort
  ) {
    return false;
  }
  const given = existing ? loadBalancerAddresses(existing) : [];
  // The status keeps the address once the Service has been removed for it.
  const last =
    record.address?.port === plan.apiPort
      ? [record.address.host].filter(isIP)
      : [];
  const addresses = given.length > 0 ? given : last;
  // A balancer that exists stays while the host is too slow to be read.
  const facts = await host
    .facts(HOST_FACTS_MS)
    .catch(error => (isBalancer(existing) ? undefined : Promise.reject(error)));
  if (!facts || addresses.length === 0) {
    return facts !== undefined && usesNodeAddresses(host, facts);
  }
  const taken = hostApiAddress(facts, addresses);
  if (taken) {
    record.address = { host: taken, port: plan.apiPort };
  }
  return taken !== undefined;
}

/** Makes the addresses that nodes are sent to, and opens them to the workers. */
async function advertise(
  context: StepContext,
  api: ApiAddresses,
): Promise<StepResult> {
  const { plan, objects, record, found } = context;
  const { host } = api.dial;
  // Each name that is still in use is put back as it is resolved.
  record.resolvedNames = undefined;
  const isName = plan.spec.exposure.type !== 'ClusterIP' && !isIP(host);
  const resolved = isName ? await resolveName(context, host) : [];
  record.deviceAddress =
    resolved[0] ?? (isRoutableIPv4(host) ? host : undefined);
  if ((record.endpoint ?? api.endpoint) !== api.endpoint) {
    record.endpointSince = new Date().toISOString();
  }
  record.endpoint = api.endpoint;
  record.address = api.dial;
  const addresses = await ensureServerAddresses(
    context,
    resolved.length > 0 ? advertising(api, resolved) : api,
  );
  if ('outcome' in addresses) {
    return addresses;
  }
  if (needsWorkerApiPolicy(plan)) {
    await objects.ensure(workerApiPolicy(plan, addresses));
  }
  found.api = addresses;
  return isName ? { outcome: 'done', recheckInMs: RESOLVE_AGAIN_MS } : DONE;
}

export const endpointStep: Step = {
  condition: 'EndpointReady',
  async run(context) {
    const { plan, objects } = context;
    const existing = await objects.get<V1Service>(Kinds.Service, {
      name: API_SERVICE,
      namespace: plan.namespace,
    });
    if (await takesHostApi(context, existing)) {
      // A Service of another type is harmless, and keeps its node port for the way back.
      if (!existing || isBalancer(existing)) {
        await removeApiServices(context);
      }
      return {
        ...stalled('HostPortTaken', hostApiClash(plan.apiPort)),
        recheckInMs: HOST_FACTS_MS,
      };
    }
    const service = await objects.ensure<V1Service>(apiService(plan, existing));
    const api = apiAddresses(plan, service, await nodeAddress(context));
    if (api) {
      return advertise(context, api);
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
