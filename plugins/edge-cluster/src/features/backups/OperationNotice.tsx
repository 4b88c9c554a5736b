import { Button } from '@backstage/ui';
import {
  formatDurationSeconds,
  type Operation,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { useTranslation } from '../../translation';
import { formatTime } from '../../utils/formatTime';
import { Notice } from '../../components/common/Notice';
import type { Tone } from '../../components/common/tones';

// A failed operation is only a warning, because it rolls back. The cluster's phase reports its health.
const TONES: Record<Operation['phase'], Tone> = {
  Running: 'busy',
  Completed: 'ok',
  Failed: 'warning',
};

const DISMISSED_KEY = 'edge-cluster/dismissed-operations';
const MAX_DISMISSED = 100;

function dismissedIds(): string[] {
  return localStorage.getItem(DISMISSED_KEY)?.split(' ') ?? [];
}

/** The operation under way, or else the last one, until the user dismisses it in this browser. */
export function OperationNotice(props: {
  operation: Operation;
}): JSX.Element | null {
  const { id, type, phase, message, host, downtimeSeconds } = props.operation;
  const { startedAt, finishedAt } = props.operation;
  const { t } = useTranslation();
  const [dismissed, setDismissed] = useState(dismissedIds);
  if (dismissed.includes(id)) {
    return null;
  }

  function dismiss(): void {
    const ids = [id, ...dismissedIds()].slice(0, MAX_DISMISSED);
    setDismissed(ids);
    localStorage.setItem(DISMISSED_KEY, ids.join(' '));
  }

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
      action={
        phase !== 'Running' && (
          <Button variant="tertiary" onPress={dismiss}>
            {t('operation.dismiss')}
          </Button>
        )
      }
    />
  );
}
