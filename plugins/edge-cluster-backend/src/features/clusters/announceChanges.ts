import type { EventsService } from '@backstage/plugin-events-node';
import { CLUSTER_EVENTS_TOPIC } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Host } from '../../hosts/Host';
import { isArriving } from '../../model/operations';
import { errorMessage } from '../../util/errorMessage';

/** Publishes an event for the catalog whenever a cluster appears, is deleted or has its spec changed. */
export function announceChanges(host: Host, events: EventsService): void {
  const publish = (eventPayload: { name?: string }): void => {
    events
      .publish({ topic: CLUSTER_EVENTS_TOPIC, eventPayload })
      .catch(error =>
        host.logger.warn(`Cannot announce a change: ${errorMessage(error)}`),
      );
  };
  host.subscribe({
    onListed: () => publish({}),
    onClusterChange: (before, after) => {
      const changed =
        before?.metadata.uid !== after?.metadata.uid ||
        before?.metadata.generation !== after?.metadata.generation ||
        (before && after && isArriving(before) !== isArriving(after));
      // When a host comes back, `onListed` announces all of its clusters at once.
      if (changed && !host.clusters.error) {
        publish({ name: (after ?? before)?.metadata.name });
      }
    },
  });
}
