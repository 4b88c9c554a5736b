import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { Notice } from '../../../components/common/Notice';

const ALWAYS = ['CaValid', 'ConfigCurrent'];
// These are about pods and the API, which a sleeping cluster lacks.
const WHILE_AWAKE = [
  'SpreadOverNodes',
  'DatastoreChecked',
  'WebhooksAnswer',
  'WorkerVolumesRemoved',
  'DevicesRevoked',
];

/** What deserves attention but does not keep a cluster from being Ready. */
export function Warnings({ cluster }: { cluster: Cluster }): JSX.Element {
  const types = cluster.sleeping ? ALWAYS : [...ALWAYS, ...WHILE_AWAKE];
  return (
    <>
      {cluster.status.conditions
        .filter(
          ({ type, status }) => status === 'False' && types.includes(type),
        )
        .map(({ type, reason, message }) => (
          <Notice key={type} tone="warning" text={message || reason} />
        ))}
    </>
  );
}
