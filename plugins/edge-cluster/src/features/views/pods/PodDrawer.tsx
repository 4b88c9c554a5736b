import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type {
  PodDetails,
  PodName,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useCallback, useRef, useState } from 'react';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import { usePolled } from '../../../hooks/usePolled';
import { clusterSignals } from '../../../hooks/useSignals';
import { edgeClusterTranslationRef } from '../../../translation';
import { Age } from '../../../components/common/Age';
import { StatusLabel } from '../../../components/common/StatusLabel';
import {
  Conditions,
  DetailsDrawer,
  DetailsGate,
  Facts,
} from '../../../components/details';
import { Containers } from './Containers';
import { mostTelling } from './containerTrouble';
import { LogViewer, type LogChoice } from './LogViewer';
import { PodEvents } from './PodEvents';
import { podTone } from './podTone';
import { PodTroubles } from './PodTroubles';

function PodSections(props: {
  clusterName: string;
  pod: PodDetails;
}): JSX.Element {
  const { clusterName, pod } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const [choice, setChoice] = useState<LogChoice>(() => ({
    container: mostTelling(pod.containers)?.name,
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
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const details = usePolled(
    useCallback(
      signal => api.getPod(clusterName, { namespace, name }, { signal }),
      [api, clusterName, namespace, name],
    ),
    { signals: clusterSignals(clusterName, 'pods', 'events') },
  );
  return (
    <DetailsDrawer title={name} onClose={onClose}>
      <DetailsGate content={details} goneText={t('pods.gone')}>
        {pod => <PodSections clusterName={clusterName} pod={pod} />}
      </DetailsGate>
    </DetailsDrawer>
  );
}
