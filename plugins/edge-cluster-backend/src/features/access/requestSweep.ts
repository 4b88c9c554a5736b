import { randomBytes } from 'node:crypto';
import { SWEEP_ANNOTATION } from '../../model/revocations';
import { errorMessage } from '../../util/errorMessage';
import { Throttle } from '../../util/Throttle';
import type { FoundCluster } from '../../api/ClusterDirectory';

// Each request is a write of the object. A flood of them must not keep its owner's patches from landing.
const throttle = new Throttle(1_000);

/** Has the controller look at the cluster's access, join tokens and webhooks soon. If this fails, it does within five minutes. */
export function requestSweep({ host, object }: FoundCluster): void {
  const { name, uid } = object.metadata;
  throttle.run(uid, () => {
    const annotations = { [SWEEP_ANNOTATION]: randomBytes(4).toString('hex') };
    host.client
      .patch(host.clusterPath(name), { metadata: { uid, annotations } })
      .catch(error =>
        host.logger.warn(`Cannot ask for a sweep: ${errorMessage(error)}`, {
          cluster: name,
        }),
      );
  });
}
