import type { EventsService } from '@backstage/plugin-events-node';
import type { Host } from '../../hosts/Host';
import { publishChange } from '../../hosts/publishChange';
import { isArriving } from '../../model/operations';

/** Publishes an event for the catalog whenever a cluster appears, is deleted or has its spec changed. */
export function announceChanges(host: Host, events: EventsService): void {
  host.subscribe({
    onListed: () => publishChange(host, events),
    onClusterChange: (before, after) => {
      const changed =
        before?.metadata.uid !== after?.metadata.uid ||
        before?.metadata.generation !== after?.metadata.generation ||
        (before && after && isArriving(before) !== isArriving(after));
      // When a host comes back, `onListed` announces all of its clusters at once.
      if (changed && !host.clusters.error) {
        publishChange(host, events, (after ?? before)?.metadata.name);
      }
    },
  });
}
