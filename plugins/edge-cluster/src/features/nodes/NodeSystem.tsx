import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { NodeRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { edgeClusterTranslationRef } from '../../translation';
import { formatBytes } from '../../utils/formatBytes';
import { FactValue } from '../clusters/overview/FactValue';

/** What a node runs on, with its capacity below. */
export function NodeSystem({ node }: { node: NodeRow }): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const { osImage, architecture, cpu, memory } = node;
  const capacity =
    cpu && memory
      ? t('nodes.size', { cpu: String(cpu), memory: formatBytes(memory) })
      : undefined;
  return (
    <FactValue note={capacity}>
      {[osImage, architecture].filter(Boolean).join(', ') || '–'}
    </FactValue>
  );
}
