import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type {
  ContainerDetails,
  PodDetails,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import TextField from '@material-ui/core/TextField';
import Typography from '@material-ui/core/Typography';
import DownloadIcon from '@material-ui/icons/GetApp';
import { useId, useState, type RefObject } from 'react';
import { edgeClusterTranslationRef } from '../../../../translation';
import { ActionButton } from '../../../../components/common/ActionButton';
import { Notice } from '../../../../components/common/Notice';
import { Section } from '../../../../components/details';
import { CheckFilter, FilterBar } from '../../../../components/table';
import { hasLog } from '../containerTrouble';
import { LogPane } from './LogPane';
import { useLog, type Log } from './useLog';
import { useLogDownload } from './useLogDownload';

export interface LogChoice {
  container?: string;
  previous: boolean;
}

export interface LogViewerProps {
  clusterName: string;
  pod: PodDetails;
  choice: LogChoice;
  onChoose(choice: LogChoice): void;
  textRef: RefObject<HTMLPreElement>;
}

/** What to say about the text, if anything. */
function remarkOn(
  log: Log,
  container: ContainerDetails,
): 'notStarted' | 'earlierRun' | 'cut' | 'empty' | undefined {
  if (!hasLog(container)) {
    return 'notStarted';
  }
  if (log.text && log.restarts !== container.restarts) {
    return 'earlierRun';
  }
  if (log.cut) {
    return 'cut';
  }
  return log.text || log.failure ? undefined : 'empty';
}

function ContainerLog(
  props: LogViewerProps & { container: ContainerDetails },
): JSX.Element {
  const { clusterName, pod, container, choice, onChoose, textRef } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const [wantsFollow, setWantsFollow] = useState(true);
  const previous = choice.previous && container.previous !== undefined;
  const follow = wantsFollow && !previous;
  const source = {
    clusterName,
    namespace: pod.namespace,
    name: pod.name,
    container: container.name,
    previous,
  };
  const log = useLog(source, {
    follow,
    running: hasLog(container) ? container.state === 'Running' : undefined,
    restarts: container.restarts,
  });
  const download = useLogDownload();
  const remark = remarkOn(log, container);

  return (
    <Section title={t('log.title')}>
      <FilterBar>
        <TextField
          id={useId()}
          select
          SelectProps={{ native: true }}
          variant="outlined"
          size="small"
          label={t('log.container')}
          value={container.name}
          onChange={({ target }) =>
            onChoose({ container: target.value, previous: false })
          }
        >
          {pod.containers.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </TextField>
        <CheckFilter
          label={t('log.follow')}
          checked={follow}
          disabled={previous}
          onChange={setWantsFollow}
        />
        <CheckFilter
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
          onClick={() => download.start(source)}
        >
          {t('log.download')}
        </ActionButton>
      </FilterBar>
      {download.failure && (
        <Notice
          tone="error"
          text={t('log.notDownloaded')}
          detail={download.failure.message}
        />
      )}
      {download.cut && <Notice tone="neutral" text={t('log.fileCut')} />}
      {log.failure && (
        <Notice
          tone="warning"
          text={t(log.text ? 'log.interrupted' : 'log.failed')}
          detail={log.failure.message}
        />
      )}
      {remark && (
        <Typography variant="body2" color="textSecondary" gutterBottom>
          {t(`log.${remark}`)}
        </Typography>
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
  // A pod that is made anew under its name may have other containers.
  const container =
    containers.find(({ name }) => name === props.choice.container) ??
    containers.at(0);
  return container ? <ContainerLog {...props} container={container} /> : null;
}
