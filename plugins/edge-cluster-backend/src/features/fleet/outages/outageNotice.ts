import type { NotificationSendOptions } from '@backstage/plugin-notifications-node';
import { FLEET_PAGE } from '../../../engine/announce';
import { isOver, type Member, type Outage } from './outageRecord';

const CLUSTERS_NAMED = 10;

function listOf(clusters: Member[], text: (each: Member) => string): string {
  const named = clusters.slice(0, CLUSTERS_NAMED).map(text).join(', ');
  const more = clusters.length - CLUSTERS_NAMED;
  return more > 0 ? `${named} and ${more} more` : named;
}

/** The notification for an outage as it stands. The all-clear takes the alarm's place in the inbox. */
export function outageNotice(
  outage: Outage,
  catalogNamespace: string,
): NotificationSendOptions['payload'] {
  const over = isOver(outage);
  const clusters = outage.clusters
    .filter(({ offline }) => over || offline > 0)
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  const [{ name }] = clusters;
  const isOne = clusters.length === 1;
  const subject = isOne ? `The cluster ${name}` : `${clusters.length} clusters`;
  const has = isOne ? 'has' : 'have';
  const about = { topic: 'Device health', scope: `devices/${outage.id}` };
  if (over) {
    const names = listOf(clusters, each => each.name);
    return {
      ...about,
      title: `${subject} no longer ${has} offline devices`,
      description: `The devices of ${names} are back, or have been removed.`,
      link: `${FLEET_PAGE}/devices${isOne ? `?cluster=${name}` : ''}`,
      severity: 'normal',
    };
  }
  const counts = listOf(
    clusters,
    each => `${each.offline} of ${each.total} in ${each.name}`,
  );
  return {
    ...about,
    title: `${subject} ${has} offline devices`,
    description: `Offline: ${counts}. Check their power and their uplink, or retire those that are gone for good.`,
    link: isOne
      ? `/catalog/${catalogNamespace}/resource/${name}/nodes`
      : `${FLEET_PAGE}/devices?offline=true`,
    severity: 'high',
  };
}
