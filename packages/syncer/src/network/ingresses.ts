import { isDeepStrictEqual } from 'node:util';
import { SERVED_GENERATION_ANNOTATION } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { reportingRefusal, warn } from '../cluster/events.ts';
import type { Context } from '../Context.ts';
import { type Ingress, Kinds, pathOf, type Route } from '../kube/objects.ts';
import { WorkQueue } from '../kube/WorkQueue.ts';
import { hostName } from '../names.ts';
import { ensureTwin, follow, removeTwin, sourceOf } from '../twins.ts';
import {
  hasOwnController,
  hostRoutes,
  ingressRefusals,
  NO_GATEWAY,
} from './hostRoutes.ts';

const NOT_SERVED = 'NotServed';
// A cluster keeps an Event for an hour, and an apply reads it to learn why there is no URL.
const REPEAT_EVENTS_MS = 20 * 60_000;

/** Empty until the gateway has judged the route as it is now. */
function verdictOn({ metadata, status }: Route): {
  status?: string;
  message?: string;
} {
  const conditions = status?.parents?.flatMap(each => each.conditions ?? []);
  const verdict = conditions?.find(
    ({ type, observedGeneration = metadata.generation }) =>
      type === 'Accepted' && observedGeneration === metadata.generation,
  );
  return verdict?.status === 'Unknown' ? {} : verdict ?? {};
}

async function wantedRoutes(
  context: Context,
  ingress: Ingress,
): Promise<Route[]> {
  const { gateway } = context.config;
  if (!gateway) {
    await warn(context, Kinds.Ingress, ingress, 'NoGateway', NO_GATEWAY);
    return [];
  }
  const refusals = ingressRefusals(ingress);
  if (refusals.length > 0) {
    await warn(
      context,
      Kinds.Ingress,
      ingress,
      NOT_SERVED,
      refusals.join('; '),
    );
    return [];
  }
  return hostRoutes(context, gateway, ingress);
}

/** Puts the accepted hostnames in the status, once the gateway has judged all routes. */
async function publish(
  context: Context,
  ingress: Ingress,
  routes: Route[],
): Promise<void> {
  const verdicts = routes.map(verdictOn);
  const refusal = verdicts.find(({ status }) => status === 'False');
  if (refusal) {
    const message = `The host's gateway refuses the route. ${refusal.message}`;
    await warn(context, Kinds.Ingress, ingress, NOT_SERVED, message);
  }
  const addresses = routes
    .filter((_, index) => verdicts[index].status === 'True')
    .map(({ spec }) => ({ hostname: spec.hostnames[0] }));
  const { metadata, status } = ingress;
  const generation = String(metadata.generation);
  const isCurrent =
    isDeepStrictEqual(addresses, status?.loadBalancer?.ingress ?? []) &&
    metadata.annotations?.[SERVED_GENERATION_ANNOTATION] === generation;
  if (!isCurrent && verdicts.every(verdict => verdict.status)) {
    await context.tenantApi.patch(pathOf(Kinds.Ingress, metadata, 'status'), {
      metadata: { annotations: { [SERVED_GENERATION_ANNOTATION]: generation } },
      status: { loadBalancer: { ingress: addresses } },
    });
  }
}

async function sync(context: Context, key: string): Promise<void> {
  const { routes } = context.host;
  const found = context.tenant.ingresses.get(key);
  const ingress =
    found && !hasOwnController(context, found) ? found : undefined;
  const wanted = ingress ? await wantedRoutes(context, ingress) : [];
  const surplus = routes
    .entries()
    .filter(
      ([name, route]) =>
        hostName(sourceOf(route)) === key &&
        !wanted.some(({ metadata }) => metadata.name === name),
    );
  await Promise.all(surplus.map(([name]) => removeTwin(routes, name)));
  if (ingress) {
    const writes = Promise.all(wanted.map(route => ensureTwin(routes, route)));
    await publish(
      context,
      ingress,
      await reportingRefusal(
        context,
        Kinds.Ingress,
        ingress,
        NOT_SERVED,
        writes,
      ),
    );
  }
}

/** Serves each of the cluster's Ingresses through the host's gateway. Resolves once each has been tried. */
export function syncIngresses(context: Context): Promise<void> {
  const { tenant, host } = context;
  const queue = new WorkQueue('Ingress', key => sync(context, key));
  const addSource = (route?: Route): unknown =>
    route && queue.add(hostName(sourceOf(route)));
  const addAll = (): void =>
    tenant.ingresses.entries().forEach(([key]) => queue.add(key));
  host.routes.onChange((_, before, after) => addSource(after ?? before));
  host.routes.list().forEach(addSource);
  tenant.ingressClasses.onChange(addAll);
  setInterval(addAll, REPEAT_EVENTS_MS);
  if (context.config.gateway) {
    tenant.services.onChange(addAll);
  }
  return follow(queue, tenant.ingresses);
}
