import { ConflictError } from '@backstage/errors';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { noSuchCluster } from '../../api/ClusterDirectory';
import { onHost } from '../../api/hostErrors';
import { noteChange } from '../../api/noteChange';
import type { RouteRequest } from '../../api/routing/Handlers';
import type { ServiceParts } from '../../api/ServiceParts';
import { ignoreStatus } from '../../kube/KubeApiError';
import { safetyBackupOf } from '../../model/backupRules';
import { EDGE_CLUSTER } from '../../model/EdgeCluster';
import { SKIP_BACKUP_ANNOTATION } from '../../model/operations';

/** Deletes a cluster's object. The controller then takes the last backup and removes the rest. */
export async function deleteCluster(
  { directory, authorizer, settings }: ServiceParts,
  { caller, name, options }: RouteRequest<'deleteCluster'>,
): Promise<Cluster> {
  const { id, dryRun, skipBackup } = options;
  const { host } = await directory.find(name);
  const rightsFor = await authorizer.ask(caller, 'delete', 'update');
  const found = await directory.fresh(host, name);
  const { object, cluster } = found;
  const { uid, annotations, deletionTimestamp } = object.metadata;
  if (id && id !== cluster.id) {
    throw noSuchCluster(name);
  }
  const rights = rightsFor(cluster);
  rights.assert('delete');
  if (cluster.deletionProtection) {
    throw new ConflictError(
      `The cluster "${name}" is protected. Set its deletionProtection to false first.`,
    );
  }
  const isSkipped =
    skipBackup || annotations?.[SKIP_BACKUP_ANNOTATION] !== undefined;
  const safetyBackup = safetyBackupOf(object, settings, isSkipped);
  if (dryRun || (deletionTimestamp && !skipBackup)) {
    return { ...rights.view(cluster), safetyBackup };
  }

  if (skipBackup) {
    const skipping = host.client.patch(host.clusterPath(name), {
      metadata: { uid, annotations: { [SKIP_BACKUP_ANNOTATION]: 'true' } },
    });
    await onHost(host, ignoreStatus(404, skipping));
  }
  await onHost(host, host.client.delete(EDGE_CLUSTER, object.metadata));
  await noteChange(caller, found, {
    reason: 'Deleted',
    did: `deleted the cluster${skipBackup ? ', with no last backup' : ''}`,
  });
  const deleting = await onHost(host, host.fetch(name));
  if (deleting) {
    host.clusters.observe(deleting);
  }
  const answer: Cluster = deleting
    ? directory.describe(host, deleting).cluster
    : {
        ...cluster,
        status: { ...cluster.status, phase: 'Deleting', message: 'Deleted.' },
      };
  return { ...rights.view(answer), safetyBackup };
}
