import type { AuthService } from '@backstage/backend-plugin-api';
import { ANNOTATION_LOCATION } from '@backstage/catalog-model';

import type { CatalogService } from '@backstage/plugin-catalog-node';
import type { Settings } from '../../config/readSettings';
import { clusterLocation } from '../../util/entityMarks';
import { askBackstage } from '../../util/askBackstage';
import { entityRefOf } from '../../api/toCluster';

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
    const entity = await askBackstage(
      'the catalog whether the name is free',
      lookUp,
    );
    return (
      entity !== undefined &&
      entity.metadata.annotations?.[ANNOTATION_LOCATION] !==
        clusterLocation(name)
    );
  };
}
