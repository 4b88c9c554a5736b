import type {
  PodDetails,
  PodName,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useRef, useState } from 'react';
import { insideCluster, usePolled } from '../../../hooks/usePolled';
import { useTranslation } from '../../../translation';
import { Age } from '../../../components/common/Age';
import { StatusLabel } from '../../../components/common/StatusLabel';
import {
  Conditions,
  DetailsDrawer,
  DetailsGate,
  Facts,
} from '../../../components/details';
import { Containers } from './Containers';
import { initialContainer } from './containerTrouble';
import { LogViewer, type LogChoice } from './LogViewer';
import { PodEvents } from './PodEvents';
import { podTone } from './podTone';
import { PodTroubles } from './PodTroubles';

function PodSections(props: {
  clusterName: string;
  pod: PodDetails;
}): JSX.Element {
  const { clusterName, pod } = props;
  const { t } = useTranslation();
  const [choice, setChoice] = useState<LogChoice>(() => ({
    container: initialContainer(pod)?.name,
    previous: false,
  }));
  const log = useRef<HTMLPreElement>(null);
  function showLog(chosen: LogChoice): void {
    setChoice(chosen);
    log.current?.focus();
  }
  return (
    <>
      <PodTroubles pod={pod} onShowLog={showLog} />
      <Facts
        facts={[
          [
            t('columns.status'),
            <StatusLabel tone={podTone(pod)}>{pod.status}</StatusLabel>,
          ],
          [t('columns.namespace'), pod.namespace],
          [t('columns.node'), pod.node],
          [t('columns.ip'), pod.ip],
          [t('columns.age'), <Age since={pod.createdAt} />],
        ]}
      />
      <Containers containers={pod.containers} />
      <LogViewer
        clusterName={clusterName}
        pod={pod}
        choice={choice}
        onChoose={setChoice}
        textRef={log}
      />
      <PodEvents events={pod.events} />
      <Conditions conditions={pod.conditions} />
    </>
  );
}

export function PodDrawer(props: {
  clusterName: string;
  pod: PodName;
  onClose(): void;
}): JSX.Element {
  const { clusterName, onClose } = props;
  const { namespace, name } = props.pod;
  const { t } = useTranslation();
  const details = usePolled(
    ['pod', clusterName, namespace, name],
    (api, options) => api.getPod(clusterName, { namespace, name }, options),
    insideCluster(clusterName, 'pods', 'events'),
  );
  return (
    <DetailsDrawer title={name} onClose={onClose}>
      <DetailsGate content={details} goneText={t('pods.gone')}>
        {pod => <PodSections clusterName={clusterName} pod={pod} />}
      </DetailsGate>
    </DetailsDrawer>
  );
}
