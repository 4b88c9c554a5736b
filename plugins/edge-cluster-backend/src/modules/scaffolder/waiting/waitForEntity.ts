import { ANNOTATION_LOCATION } from '@backstage/catalog-model';
import { clusterLocation } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { untilAborted } from '../../../util/timing';
import { ID_ANNOTATION } from '../../shared/entityMarks';
import type { ActionRun } from '../ActionRun';

const CATALOG_TIMEOUT_MS = 15_000;

/** Whether the catalog has the entity of the cluster with this id, or with any id if none is given. */
function hasEntity(run: ActionRun, id: string | undefined): Promise<boolean> {
  const { auth, catalog } = run.services;
  return run.call(async () => {
    // This reads as the scaffolder, since a policy may hide the entity from the task's initiator.
    const credentials = await auth.getOwnServiceCredentials();
    const filter = {
      kind: 'Resource',
      [`metadata.annotations.${ANNOTATION_LOCATION}`]: clusterLocation(
        run.name,
      ),
      ...(id && { [`metadata.annotations.${ID_ANNOTATION}`]: id }),
    };
    const { items } = await untilAborted(
      catalog.getEntities({ filter, fields: ['kind'] }, { credentials }),
      AbortSignal.any([run.signal, AbortSignal.timeout(CATALOG_TIMEOUT_MS)]),
    );
    return items.length > 0;
  });
}

export async function waitForEntity(run: ActionRun, id: string): Promise<void> {
  while (!(await hasEntity(run, id))) {
    run.waitingOn('Waiting for its entity to appear in the catalog');
    await run.pause();
  }
  run.log('Catalog entity: done');
}

export async function waitForEntityToLeave(
  run: ActionRun,
  id: string | undefined,
): Promise<void> {
  while (await hasEntity(run, id)) {
    run.waitingOn('Waiting for its entity to leave the catalog');
    await run.pause();
  }
}
