import type {
  ContainerDetails,
  PodDetails,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Box from '@material-ui/core/Box';
import { useTranslation } from '../../../translation';
import { formatTime } from '../../../utils/formatTime';
import { ActionButton } from '../../../components/common/ActionButton';
import { Notice } from '../../../components/common/Notice';
import { isFailing, lastCrash } from './containerTrouble';
import type { LogChoice } from './LogViewer';

interface TroubleProps {
  onShowLog(choice: LogChoice): void;
}

function ContainerTrouble(
  props: TroubleProps & { container: ContainerDetails },
): JSX.Element | null {
  const { container, onShowLog } = props;
  const { name, state } = container;
  const { t } = useTranslation();
  const crash = lastCrash(container);
  const failing = isFailing(container);
  if (!crash && !failing) {
    return null;
  }
  const text = [
    failing
      ? t('pods.failing', { name, reason: container.reason ?? state })
      : t('pods.restarted', { name }),
    crash &&
      t('pods.crash', {
        code: String(crash.exitCode),
        reason: crash.reason ?? crash.state,
      }),
    crash?.since && t('pods.crashTime', { time: formatTime(crash.since) }),
  ];
  const messages = new Set([crash?.message, container.message]);
  return (
    <>
      <Notice
        tone={failing ? 'error' : 'warning'}
        text={text.filter(Boolean).join(' ')}
        detail={[...messages].filter(Boolean).join(' – ')}
      />
      {crash && (
        <Box mt={-1} mb={2}>
          <ActionButton
            size="small"
            variant="outlined"
            color="primary"
            // Until the next run starts, the kubelet serves the crashed run's log as the current log.
            onClick={() =>
              onShowLog({ container: name, previous: state === 'Running' })
            }
          >
            {t('pods.showCrashLog', { name })}
          </ActionButton>
        </Box>
      )}
    </>
  );
}

/** Why a pod does not run, or why one of its containers was restarted. */
export function PodTroubles(
  props: TroubleProps & { pod: PodDetails },
): JSX.Element {
  const { pod, onShowLog } = props;
  const { t } = useTranslation();
  const unscheduled = pod.conditions.find(
    ({ type, status }) => type === 'PodScheduled' && status === 'False',
  );
  return (
    <>
      {unscheduled && (
        <Notice
          tone="warning"
          text={t('pods.unscheduled')}
          detail={unscheduled.message}
        />
      )}
      {pod.containers.map(container => (
        <ContainerTrouble
          key={container.name}
          container={container}
          onShowLog={onShowLog}
        />
      ))}
    </>
  );
}
