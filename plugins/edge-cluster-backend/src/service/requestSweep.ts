import { randomBytes } from 'node:crypto';
import { SWEEP_ANNOTATION } from '../model/revocations';
import { errorMessage } from '../util/errorMessage';
import type { FoundCluster } from './ClusterDirectory';

/** Has the controller look at the cluster's access, join tokens and webhooks now. If this fails, it does within five minutes. */
export async function requestSweep({
  host,
  object,
}: FoundCluster): Promise<void> {
  const { name, uid } = object.metadata;
  const annotations = { [SWEEP_ANNOTATION]: randomBytes(4).toString('hex') };
  await host.client
    .patch(host.clusterPath(name), { metadata: { uid, annotations } })
    .catch(error =>
      host.logger.warn(`Cannot ask for a sweep: ${errorMessage(error)}`, {
        cluster: name,
      }),
    );
}
