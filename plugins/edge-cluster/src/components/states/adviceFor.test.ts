import type { Phase } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { cluster, condition } from '../../__testUtils__/fixtures';
import { adviceFor } from './adviceFor';

it.each<[Phase, string, boolean, string, string | undefined]>([
  ['Provisioning', 'ImagePullFailed', false, 'Why', 'ImagePullFailed'],
  ['Provisioning', 'NodeJoining', false, 'Why', undefined],
  ['Failed', 'NodeJoining', true, 'Why', 'NodeJoining'],
  ['Provisioning', 'PodStarting', false, 'Why', undefined],
  ['Degraded', 'constructor', true, 'Why', 'Stalled'],
  ['Degraded', 'NamespaceDeleted', true, 'Why', 'NamespaceDeleted'],
  ['Deleting', 'Deleting', true, 'Why', 'DeleteHeld'],
  ['Updating', 'DatastoreFull', true, 'Waiting for the controller', undefined],
  ['Unknown', 'DatastoreFull', true, 'No host', 'HostUnreachable'],
])(
  'advises a cluster that is %s for %s',
  (phase, reason, stalled, message, advice) => {
    const conditions = [
      { ...condition('Ready', 'False', 'Why'), reason },
      condition('Stalled', stalled ? 'True' : 'False'),
    ];
    expect(adviceFor(cluster({ phase, message, conditions }).status)).toBe(
      advice,
    );
  },
);
