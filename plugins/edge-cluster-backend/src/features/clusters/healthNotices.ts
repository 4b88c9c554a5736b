import { hasCondition } from '../../kube/objects';
import { EdgeCluster, hasBeenReady } from '../../model/EdgeCluster';
import { isArriving } from '../../model/operations';
import type { Notice } from '../../engine/announce';

const ABOUT = { topic: 'Cluster health', scope: 'health' };

/** One that has moved here has been ready before. */
export function isNewlyReady(before: EdgeCluster, after: EdgeCluster): boolean {
  return !hasBeenReady(before) && Boolean(after.status?.firstReadyAt);
}

/** What owners are told of this change of one object, if anything. */
export function healthNotice(
  before: EdgeCluster,
  after: EdgeCluster,
): Notice | undefined {
  const { metadata, status } = after;
  if (!status || metadata.deletionTimestamp || isArriving(after)) {
    return undefined;
  }
  if (isNewlyReady(before, after)) {
    return {
      ...ABOUT,
      title: `The cluster ${metadata.name} is ready`,
      description: 'Get a kubeconfig or add a device on its page.',
      severity: 'normal',
    };
  }
  if (hasCondition(after, 'Stalled') && !hasCondition(before, 'Stalled')) {
    const what = status.phase === 'Failed' ? 'has failed' : 'needs attention';
    return {
      ...ABOUT,
      title: `The cluster ${metadata.name} ${what}`,
      description: status.message,
    };
  }
  return undefined;
}
