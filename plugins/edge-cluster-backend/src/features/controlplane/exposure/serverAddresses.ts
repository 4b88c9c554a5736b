import { isIP } from 'node:net';
import type { V1Service } from '@kubernetes/client-node';
import {
  apiService,
  apiServiceName,
  loadBalancerAddresses,
} from '../../../distributions/common/apiService';
import {
  needsServerAddresses,
  withServerAddresses,
} from '../../../distributions/common/serverAddresses';
import type { ApiAddresses } from '../../../distributions/Distribution';
import { type NotReady, stalled, waiting } from '../../../engine/results';
import { Kinds, ObjectName } from '../../../kube/objects';
import { MAX_SERVERS } from '../../../model/names';
import { isRoutableIPv4 } from '../../../util/addresses';
import { withLatestWarning } from '../../../engine/workloads/diagnose';
import { podsOf } from '../../../engine/workloads/pods';
import { NameResolver, RESOLVE_AGAIN_MS } from './resolveName';
import { StepContext } from '../../../engine/Step';

function nameOf({ plan }: StepContext, ordinal?: number): ObjectName {
  return { name: apiServiceName(ordinal), namespace: plan.namespace };
}

async function removeServersServices(context: StepContext): Promise<void> {
  for (let ordinal = 0; ordinal < MAX_SERVERS; ordinal++) {
    await context.objects.remove(Kinds.Service, nameOf(context, ordinal));
  }
}

export async function removeApiServices(context: StepContext): Promise<void> {
  await context.objects.remove(Kinds.Service, nameOf(context));
  await removeServersServices(context);
}

async function addressesOf(
  context: StepContext,
  resolver: NameResolver,
  ordinal: number,
): Promise<string[] | NotReady> {
  const { plan, objects } = context;
  const name = nameOf(context, ordinal);
  const service = await objects.ensure<V1Service>(
    apiService(
      plan,
      await objects.get<V1Service>(Kinds.Service, name),
      ordinal,
    ),
  );
  const [address] =
    plan.spec.exposure.type === 'LoadBalancer'
      ? loadBalancerAddresses(service)
      : [service.spec?.clusterIP];
  const subject = `the Service ${name.namespace}/${name.name}`;
  if (!address) {
    return withLatestWarning(
      objects.client,
      service,
      waiting(
        'NoLoadBalancerAddress',
        `Waiting for the host's load balancer to give ${subject} an address. Each server needs one of its own.`,
      ),
    );
  }
  if (!isIP(address)) {
    const resolved = await resolver.resolve(address);
    return resolved.length > 0
      ? resolved
      : {
          ...waiting(
            'NoServerAddress',
            `Waiting for ${address}, the name of ${subject}, to resolve to an IPv4 address.`,
          ),
          recheckInMs: RESOLVE_AGAIN_MS,
        };
  }
  return isRoutableIPv4(address)
    ? [address]
    : stalled(
        'NoServerAddress',
        `Each server of ${plan.spec.distribution} needs an IPv4 address of its own, but the host gives ${subject} only ${address}. Set servers to 1.`,
      );
}

/** Adds a Service for each server, where nodes need that. */
export async function ensureServerAddresses(
  context: StepContext,
  resolver: NameResolver,
  api: ApiAddresses,
): Promise<ApiAddresses | NotReady> {
  const { distribution, plan } = context;
  if (!needsServerAddresses(distribution, plan.spec)) {
    // Nodes keep using the servers' own Services until they have been told of the one server that stays.
    if ((await podsOf(context, 'server')).size <= 1) {
      await removeServersServices(context);
    }
    return api;
  }
  const answers: Array<string[] | NotReady> = [];
  for (let ordinal = 0; ordinal < plan.spec.servers; ordinal++) {
    answers.push(await addressesOf(context, resolver, ordinal));
  }
  return (
    answers.find(answer => 'outcome' in answer) ??
    withServerAddresses(
      api,
      answers.filter(answer => Array.isArray(answer)),
    )
  );
}
