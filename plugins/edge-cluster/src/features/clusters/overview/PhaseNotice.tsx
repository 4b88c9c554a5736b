import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useTranslation } from '../../../translation';
import { Notice } from '../../../components/common/Notice';
import { phaseTone } from '../../../components/common/tones';
import { adviceFor } from './adviceFor';

/** Why a cluster is not Ready, and what to do about it. Sleep was asked for, so it reads as no fault. */
export function PhaseNotice(props: {
  cluster: Cluster;
  mayWake: boolean;
}): JSX.Element | null {
  const { t } = useTranslation();
  const { status } = props.cluster;
  const { phase, message, operation } = status;
  if (phase === 'Sleeping') {
    return (
      <Notice
        tone="neutral"
        text={t('states.asleep.title')}
        detail={t(props.mayWake ? 'states.asleep.kept' : 'states.asleep.hint')}
      />
    );
  }
  const advice = adviceFor(status);
  // An operation has a notice of its own.
  if (!message || (message === operation?.message && !advice)) {
    return null;
  }
  return (
    <Notice
      tone={phaseTone(phase)}
      text={message}
      detail={advice && t('overview.advice', { advice: t(`advice.${advice}`) })}
    />
  );
}
