import { toError } from '@backstage/errors';
import type {
  Cluster,
  IngressUrl,
  ObjectState,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ActionRun } from './ActionRun';

/** The URLs of the Ingresses among a step's objects. Any signed-in user may be able to read a task, so it gets no others. */
export async function ingressUrls(
  run: ActionRun,
  cluster: Cluster,
  objects: ObjectState[] = [],
): Promise<IngressUrl[]> {
  const ingresses = new Set(
    objects
      .filter(({ kind }) => kind === 'Ingress')
      .map(({ namespace, name }) => `${namespace}/${name}`),
  );
  if (!cluster.workers.shared || ingresses.size === 0) {
    return [];
  }
  try {
    const { items } = await run.call(options =>
      run.api.listUrls(run.name, options),
    );
    const urls = items.filter(({ namespace, name }) =>
      ingresses.has(`${namespace}/${name}`),
    );
    for (const { namespace, name, url } of urls) {
      run.log(`Ingress ${namespace}/${name} is at ${url}`);
    }
    return urls;
  } catch (error) {
    // A policy may let someone deploy who may not look inside, and the deployment has succeeded.
    if (toError(error).name !== 'NotAllowedError') {
      throw error;
    }
    run.ctx.logger.warn(`No URLs are shown: ${toError(error).message}`);
    return [];
  }
}
