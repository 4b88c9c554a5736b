import { hasCondition } from '../../../kube/objects';
import { EdgeCluster, hasBeenReady } from '../../../model/EdgeCluster';
import { isArriving } from '../../../model/operations';
import type { Notice } from '../../../engine/announce';

const ABOUT = { topic: 'Cluster health', scope: 'health' };

/** Whether the cluster has just turned Ready for the first time. A cluster that has moved here has been Ready before. */
export function isNewlyReady(before: EdgeCluster, after: EdgeCluster): boolean {
  return !hasBeenReady(before) && Boolean(after.status?.firstReadyAt);
}

/** A credential that fails leaves the cluster Ready, so nothing else would tell its owners. */
function credentialNotice(
  before: EdgeCluster,
  after: EdgeCluster,
): Notice | undefined {
  const [was, is] = [before, after].map(({ status }) =>
    status?.conditions?.find(({ type }) => type === 'CredentialsCurrent'),
  );
  const about = { topic: ABOUT.topic, scope: 'credentials' };
  const subject = `The credentials of the cluster ${after.metadata.name}`;
  if (is?.reason === 'CredentialFailed' && was?.reason !== is.reason) {
    const title = `${subject} need attention`;
    return { ...about, title, description: is.message };
  }
  return was?.reason === 'CredentialFailed' && is?.status !== 'False'
    ? {
        ...about,
        title: `${subject} are in order`,
        description: 'They no longer need attention.',
        severity: 'normal',
      }
    : undefined;
}

/** What owners are told of this change of one object, if anything. */
export function healthNotice(
  before: EdgeCluster,
  after: EdgeCluster,
): Notice | undefined {
  const { metadata, status } = after;
  const subject = `The cluster ${metadata.name}`;
  // Each of these notifications takes the place of the one that told of the stall.
  const wasStalled = before.status?.hasStalled;
  if (
    wasStalled &&
    metadata.deletionTimestamp &&
    !before.metadata.deletionTimestamp
  ) {
    return {
      ...ABOUT,
      title: `${subject} is being deleted`,
      description: 'It no longer needs attention.',
      isDeleted: true,
    };
  }
  if (!status || metadata.deletionTimestamp || isArriving(after)) {
    return undefined;
  }
  if (isNewlyReady(before, after)) {
    return {
      ...ABOUT,
      title: `${subject} is ready`,
      description: after.spec.workers?.shared
        ? 'Get a kubeconfig on its page.'
        : 'Get a kubeconfig or add a device on its page.',
      severity: 'normal',
    };
  }
  if (wasStalled && !status.hasStalled) {
    return {
      ...ABOUT,
      title: `${subject} ${
        status.phase === 'Sleeping' ? 'is asleep' : 'has recovered'
      }`,
      description: status.message || 'It no longer needs attention.',
      severity: 'normal',
    };
  }
  if (hasCondition(after, 'Stalled') && !hasCondition(before, 'Stalled')) {
    const what = status.phase === 'Failed' ? 'has failed' : 'needs attention';
    return {
      ...ABOUT,
      title: `${subject} ${what}`,
      description: status.message,
    };
  }
  return credentialNotice(before, after);
}
