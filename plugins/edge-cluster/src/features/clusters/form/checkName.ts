import {
  ANNOTATION_LOCATION,
  DEFAULT_NAMESPACE,
} from '@backstage/catalog-model';
import type { ApiHolder } from '@backstage/core-plugin-api';
import { catalogApiRef } from '@backstage/plugin-catalog-react';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import { toFailure } from '../../../api/Failure';

/** The form's Next button waits for the check. */
const NAME_CHECK_TIMEOUT_MS = 4_000;

type Taken = 'takenByCluster' | 'takenInCatalog';
export type Availability = 'free' | 'unknown' | Taken;

export function isTaken(verdict: string | undefined): verdict is Taken {
  return verdict === 'takenByCluster' || verdict === 'takenInCatalog';
}

async function askClusters(
  apis: ApiHolder,
  name: string,
  signal?: AbortSignal,
): Promise<Availability> {
  try {
    const found = await apis
      .get(edgeClusterApiRef)
      ?.getCluster(name, { signal });
    // A cluster whose host is lost may be recovered under its own name.
    return !found || found.status.phase === 'Unknown'
      ? 'unknown'
      : 'takenByCluster';
  } catch (error) {
    return toFailure(error).kind === 'gone' ? 'free' : 'unknown';
  }
}

async function askCatalog(
  apis: ApiHolder,
  name: string,
  namespace: string,
): Promise<Availability> {
  try {
    const entity = await apis
      .get(catalogApiRef)
      ?.getEntityByRef({ kind: 'Resource', namespace, name });
    // A deleted cluster's entity may linger, and does not hold the name.
    const location = entity?.metadata.annotations?.[ANNOTATION_LOCATION];
    return entity && location !== `edge-cluster:${name}`
      ? 'takenInCatalog'
      : 'free';
  } catch {
    return 'unknown';
  }
}

/** Never fails, and never takes long: the create itself has the last word. */
export async function checkName(
  apis: ApiHolder,
  name: string,
  options: { catalogNamespace?: string; signal?: AbortSignal },
): Promise<Availability> {
  const { catalogNamespace = DEFAULT_NAMESPACE, signal } = options;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const timeout = new Promise<Availability>(resolve => {
    timer = setTimeout(() => resolve('unknown'), NAME_CHECK_TIMEOUT_MS);
  });
  const answers = await Promise.all(
    [
      askClusters(apis, name, signal),
      askCatalog(apis, name, catalogNamespace),
    ].map(answer => Promise.race([answer, timeout])),
  );
  clearTimeout(timer);
  return (
    answers.find(isTaken) ?? (answers.includes('unknown') ? 'unknown' : 'free')
  );
}
