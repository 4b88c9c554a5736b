import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { Notice } from '../common/Notice';

const ALWAYS = ['CaValid', 'ConfigCurrent'];
// These are about pods, of which a sleeping cluster has none.
const WHILE_AWAKE = ['SpreadOverNodes', 'DatastoreChecked'];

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
