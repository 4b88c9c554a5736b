import type { AuthService } from '@backstage/backend-plugin-api';
import { ANNOTATION_LOCATION } from '@backstage/catalog-model';
import { ServiceUnavailableError } from '@backstage/errors';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import type { Settings } from '../config/readSettings';
import { clusterLocation } from '../model/entityMarks';
import { errorMessage } from '../util/errorMessage';
import { untilAborted } from '../util/timing';
import { entityRefOf } from './toCluster';

const TIMEOUT_MS = 10_000;

/** Gives a check of whether a Resource that is no cluster's has a name. That of a deleted cluster may linger. */
export function catalogNameCheck(
  catalog: CatalogService,
  auth: AuthService,
  settings: Settings,
): (name: string) => Promise<boolean> {
  return async name => {
    const credentials = await auth.getOwnServiceCredentials();
    const lookUp = catalog.getEntityByRef(entityRefOf(name, settings), {
      credentials,
    });
    const entity = await untilAborted(
      lookUp,
      AbortSignal.timeout(TIMEOUT_MS),
    ).catch(error => {
      throw new ServiceUnavailableError(
        `Cannot ask the catalog whether the name is free: ${errorMessage(
          error,
        )}`,
      );
    });
    return (
      entity !== undefined &&
      entity.metadata.annotations?.[ANNOTATION_LOCATION] !==
        clusterLocation(name)
    );
  };
}
