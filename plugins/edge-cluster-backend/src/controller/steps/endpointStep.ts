import type { V1Service } from '@kubernetes/client-node';
import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import {
  advertising,
  apiAddresses,
  apiService,
  chooseNodeAddress,
} from '../../distributions/common/apiService';
import { Kinds } from '../../kube/objects';
import { API_SERVICE } from '../../model/names';
import { isRoutableIPv4 } from '../../util/addresses';
import { untilAborted } from '../../util/timing';
import { withLatestWarning } from '../diagnose';
import { ensureServerAddresses } from '../serverAddresses';
import { DONE, Step, StepContext, waiting } from '../Step';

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

const RESOLVE_AGAIN_MS = 60_000;
const LOOKUP_TIMEOUT_MS = 5_000;

/** Endpoints cannot be names. The present address stays while it is among the answers, since a change restarts the server. */
async function resolve(
  { memory, record }: StepContext,
  name: string,
): Promise<string | undefined> {
  const work = (): Promise<LookupAddress[]> =>
    untilAborted(
      lookup(name, { family: 4, all: true }),
      AbortSignal.timeout(LOOKUP_TIMEOUT_MS),
    ).catch(() => []);
  const answers = await memory.unlessDone(
    'resolve',
    name,
    work,
    RESOLVE_AGAIN_MS,
  );
  const addresses = answers
    .map(({ address }) => address)
    .filter(isRoutableIPv4)
    .sort();
  const present =
    record.address?.host === name ? record.deviceAddress : undefined;
  return (
    addresses.find(address => address === present) ?? addresses[0] ?? present
  );
}

export const endpointStep: Step = {
  condition: 'EndpointReady',
  async run(context) {
    const { plan, objects, record, found } = context;
    const existing = await objects.get<V1Service>(Kinds.Service, {
      name: API_SERVICE,
      namespace: plan.namespace,
    });
    const service = await objects.ensure<V1Service>(apiService(plan, existing));
    const api = apiAddresses(plan, service, await nodeAddress(context));
    if (api) {
      const isName =
        plan.spec.exposure.type !== 'ClusterIP' && !isIP(api.dial.host);
      const resolved = isName
        ? await resolve(context, api.dial.host)
        : undefined;
      const shared = resolved ? advertising(api, resolved) : api;
      record.deviceAddress =
        resolved ?? (isRoutableIPv4(api.dial.host) ? api.dial.host : undefined);
      record.endpoint = api.endpoint;
      record.address = api.dial;
      const addresses = await ensureServerAddresses(context, shared);
      if ('outcome' in addresses) {
        return addresses;
      }
      found.api = addresses;
      return isName ? { outcome: 'done', recheckInMs: RESOLVE_AGAIN_MS } : DONE;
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
