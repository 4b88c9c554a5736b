import type { NodeRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useTranslation } from '../../translation';
import { StatusLabel } from '../../components/common/StatusLabel';
import type { Tone } from '../../components/common/tones';

const LAG_TONES: Record<NonNullable<NodeRow['lag']>, Tone> = {
  patch: 'neutral',
  minor: 'warning',
  unsupported: 'error',
};

/** A node's version, and how far it is behind the servers if it is. */
export function NodeVersion({
  node,
}: {
  node: Pick<NodeRow, 'version' | 'lag'>;
}): JSX.Element {
  const { t } = useTranslation();
  return (
    <>
      <div>{node.version}</div>
      {node.lag && (
        <StatusLabel tone={LAG_TONES[node.lag]}>
          {t(`nodes.lag.${node.lag}`)}
        </StatusLabel>
      )}
    </>
  );
}
