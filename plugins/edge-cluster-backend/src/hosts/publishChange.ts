import type { EventsService } from '@backstage/plugin-events-node';
import { CLUSTER_EVENTS_TOPIC } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { errorMessage } from '../util/errorMessage';
import type { Host } from './Host';

/** Tells the catalog that the entity of this cluster may be out of date, or without a name, that of any on the host. */
export function publishChange(
  host: Host,
  events: EventsService,
  name?: string,
): void {
  events
    .publish({
      topic: CLUSTER_EVENTS_TOPIC,
      eventPayload: name ? { name } : {},
    })
    .catch(error =>
      host.logger.warn(`Cannot announce a change: ${errorMessage(error)}`),
    );
}
