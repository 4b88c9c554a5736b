import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useCluster } from '../../hooks/useCluster';
import { edgeClusterTranslationRef } from '../../translation';
import { Notice } from '../common/Notice';

/** A patch replaces a list whole, so it would undo what someone else has done to it meanwhile. */
export function OverwriteNotice(props: {
  opened: Cluster;
  list: 'addons' | 'access';
}): JSX.Element | null {
  const { opened, list } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const live = useCluster().value ?? opened;
  const changed =
    live.generation > opened.generation &&
    JSON.stringify(live[list]) !== JSON.stringify(opened[list]);
  return changed ? (
    <Notice tone="warning" text={t('controls.changedMeanwhile')} />
  ) : null;
}
