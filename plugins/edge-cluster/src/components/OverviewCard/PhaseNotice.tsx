import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { edgeClusterTranslationRef } from '../../translation';
import { Notice } from '../common/Notice';
import { phaseTone } from '../common/tones';

/** Why a cluster is not Ready. Sleep was asked for, so it reads as no fault. */
export function PhaseNotice({
  cluster,
}: {
  cluster: Cluster;
}): JSX.Element | null {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const { phase, message, operation } = cluster.status;
  if (phase === 'Sleeping') {
    return (
      <Notice
        tone="neutral"
        text={t('states.asleep.title')}
        detail={t('states.asleep.hint')}
      />
    );
  }
  // An operation has a notice of its own.
  if (!message || message === operation?.message) {
    return null;
  }
  return <Notice tone={phaseTone(phase)} text={message} />;
}
