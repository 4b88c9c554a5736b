import {
  mayAskForSharedNodes,
  mayHaveWorkers,
  type ClusterRequest,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ActionRun } from './ActionRun';

/** The create action's inputs that depend on what the owner may have. */
export interface NodeDefaults {
  preferShared?: boolean;
  unlessShared?: Pick<ClusterRequest, 'workers' | 'storage'>;
  defaultWorkers?: number;
}

function namesNodes({ workers }: ClusterRequest): boolean {
  return Boolean(
    workers?.count !== undefined || workers?.autoscale || workers?.shared,
  );
}

/** The request for a cluster without shared nodes. */
export function withoutSharedNodes(
  request: ClusterRequest,
  { unlessShared }: NodeDefaults,
): ClusterRequest {
  const { workers, storage } = unlessShared ?? {};
  return {
    ...(storage && { storage }),
    ...request,
    ...(workers && !namesNodes(request) && { workers }),
  };
}

/** The request for a new cluster, with the nodes that its owner may have if it names none. */
export async function chooseNodes(
  run: ActionRun,
  asked: ClusterRequest,
  defaults: NodeDefaults,
): Promise<ClusterRequest> {
  const { owner, workers, fromBackup } = asked;
  // A backup decides the kind of nodes.
  if (workers?.shared || fromBackup) {
    return asked;
  }
  const request = withoutSharedNodes(asked, defaults);
  const wantsShared =
    defaults.preferShared && !namesNodes(asked) && workers?.shared !== false;
  const count = namesNodes(request) ? undefined : defaults.defaultWorkers;
  if (!wantsShared && !count) {
    return request;
  }
  const { hosts, addons } = await run.call(options =>
    run.api.getOptions(options),
  );
  const host = hosts.find(offered =>
    asked.host ? offered.name === asked.host : offered.default,
  );
  if (wantsShared) {
    const forMachines = asked.addons?.find(({ name }) =>
      addons.some(addon => addon.name === name && addon.needsOwnNodes),
    );
    if (!mayAskForSharedNodes(hosts, asked)) {
      run.log(`No shared nodes: ${owner} may not have them on this host`);
    } else if (forMachines) {
      run.log(
        `No shared nodes: the add-on ${forMachines.name} cannot use them`,
      );
    } else {
      run.log('It gets shared nodes, so no worker or device can join it');
      return { ...asked, workers: { shared: true } };
    }
  }
  if (!count) {
    return request;
  }
  if (mayHaveWorkers(host?.workerPods.allowedOwners ?? [], owner)) {
    return { ...request, workers: { count } };
  }
  run.log(`No workers: ${owner} may not have worker pods on this host`);
  return request;
}
