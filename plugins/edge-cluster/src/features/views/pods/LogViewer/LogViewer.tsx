import type {
  ContainerDetails,
  PodDetails,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import DownloadIcon from '@material-ui/icons/GetApp';
import type { RefObject } from 'react';
import { useTranslation } from '../../../../translation';
import { ActionButton } from '../../../../components/common/ActionButton';
import { CheckField } from '../../../../components/common/CheckField';
import { Field } from '../../../../components/common/Field';
import { Hint } from '../../../../components/common/Hint';
import { FailureNotice, Notice } from '../../../../components/common/Notice';
import { Section } from '../../../../components/details';
import { FilterBar } from '../../../../components/table';
import { hasLog } from '../containerTrouble';
import { LogPane } from './LogPane';
import { useLog, type Log } from './useLog';
import { useLogDownload } from './useLogDownload';

export interface LogChoice {
  container?: string;
  previous: boolean;
  /** Follow is turned off. Choosing a log turns it on again. */
  paused?: boolean;
}

export interface LogViewerProps {
  clusterName: string;
  pod: PodDetails;
  choice: LogChoice;
  onChoose(choice: LogChoice): void;
  textRef: RefObject<HTMLPreElement>;
}

/** The message to show above the log, if any. */
function remarkOn(
  log: Log,
  container: ContainerDetails,
): 'notStarted' | 'earlierRun' | 'cut' | 'loading' | 'empty' | undefined {
  if (!hasLog(container)) {
    return 'notStarted';
  }
  if (log.text && log.restarts !== container.restarts) {
    return 'earlierRun';
  }
  if (log.cut) {
    return 'cut';
  }
  if (log.text || log.failure) {
    return undefined;
  }
  return log.text === undefined ? 'loading' : 'empty';
}

function ContainerLog(
  props: LogViewerProps & { container: ContainerDetails },
): JSX.Element {
  const { clusterName, pod, container, choice, onChoose, textRef } = props;
  const { t } = useTranslation();
  const previous = choice.previous && container.previous !== undefined;
  const paused = Boolean(choice.paused);
  const source = { clusterName, pod, container, previous };
  const log = useLog(source, paused);
  const download = useLogDownload();
  const remark = remarkOn(log, container);

  return (
    <Section title={t('log.title')}>
      <FilterBar>
        <Field
          label={t('log.container')}
          value={container.name}
          onChange={name => onChoose({ container: name, previous: false })}
        >
          {pod.containers.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </Field>
        <CheckField
          label={t('log.follow')}
          checked={!paused && !previous}
          disabled={previous}
          onChange={follow => onChoose({ ...choice, paused: !follow })}
        />
        <CheckField
          label={t('log.previous')}
          checked={previous}
          disabled={!container.previous}
          onChange={checked =>
            onChoose({ container: container.name, previous: checked })
          }
        />
        <ActionButton
          color="primary"
          startIcon={<DownloadIcon />}
          disabled={download.busy || !hasLog(container)}
          onClick={() => download.start(source, log.text)}
        >
          {t('log.download')}
        </ActionButton>
      </FilterBar>
      <FailureNotice of={download.failure} text={t('log.notDownloaded')} />
      {download.shortfall && (
        <Notice tone="neutral" text={t(`log.${download.shortfall}`)} />
      )}
      <FailureNotice
        of={log.failure}
        tone="warning"
        text={t(log.text ? 'log.interrupted' : 'log.failed')}
      />
      {remark && !(paused && remark === 'loading') && (
        <Hint paragraph>{t(`log.${remark}`)}</Hint>
      )}
      <LogPane
        label={t('log.of', { name: container.name })}
        text={log.text ?? ''}
        textRef={textRef}
      />
    </Section>
  );
}

export function LogViewer(props: LogViewerProps): JSX.Element | null {
  const { containers } = props.pod;
  // A pod that is recreated under the same name may have other containers.
  const container =
    containers.find(({ name }) => name === props.choice.container) ??
    containers.at(0);
  return container ? <ContainerLog {...props} container={container} /> : null;
}
