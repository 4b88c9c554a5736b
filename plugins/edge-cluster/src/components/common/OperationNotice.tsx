import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import {
  formatDurationSeconds,
  type Operation,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { edgeClusterTranslationRef } from '../../translation';
import { formatTime } from '../../utils/formatTime';
import { Notice } from './Notice';
import type { Tone } from './tones';

// A failure is only a warning: it rolls back, and the phase says whether the cluster is well.
const TONES: Record<Operation['phase'], Tone> = {
  Running: 'busy',
  Completed: 'ok',
  Failed: 'warning',
};

/** The restore or move under way, or else the last one. */
export function OperationNotice(props: { operation: Operation }): JSX.Element {
  const { type, phase, message, startedAt, finishedAt, host, downtimeSeconds } =
    props.operation;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const headline = t(`operation.${type}.${phase}`, {
    host: host ?? '–',
    time: formatTime(finishedAt ?? startedAt),
  });
  const downtime =
    downtimeSeconds !== undefined &&
    t('operation.downtime', {
      downtime: formatDurationSeconds(downtimeSeconds),
    });
  return (
    <Notice
      tone={TONES[phase]}
      text={downtime ? `${headline} ${downtime}` : headline}
      detail={message}
    />
  );
}
