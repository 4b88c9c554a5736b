import {
  formatDurationSeconds,
  type Operation,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useTranslation } from '../../translation';
import { formatTime } from '../../utils/formatTime';
import { Notice } from './Notice';
import type { Tone } from './tones';

// A failed operation is only a warning, because it rolls back. The cluster's phase reports its health.
const TONES: Record<Operation['phase'], Tone> = {
  Running: 'busy',
  Completed: 'ok',
  Failed: 'warning',
};

/** The restore or move under way, or else the last one. */
export function OperationNotice(props: { operation: Operation }): JSX.Element {
  const { type, phase, message, startedAt, finishedAt, host, downtimeSeconds } =
    props.operation;
  const { t } = useTranslation();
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
