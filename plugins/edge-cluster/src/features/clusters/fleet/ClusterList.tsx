import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { ClusterPage } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import CloudOffIcon from '@material-ui/icons/CloudOff';
import InboxIcon from '@material-ui/icons/InboxOutlined';
import SearchIcon from '@material-ui/icons/Search';
import { useCallback } from 'react';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import type { Failure } from '../../../api/Failure';
import { usePages } from '../../../hooks/usePages';
import { edgeClusterTranslationRef } from '../../../translation';
import { Notice } from '../../../components/common/Notice';
import { Pager } from '../../../components/table';
import { ObstacleView } from '../../../components/states/ObstacleView';
import { Placeholder } from '../../../components/states/Placeholder';
import { StaleNotice } from '../../../components/states/StaleNotice';
import { BadView } from './BadView';
import { ClusterTable } from './ClusterTable';
import { fleetSignals } from './fleetSignals';
import type { FleetQuery, FleetView } from './useFleetView';

function NoAnswer(props: { failure?: Failure; view: FleetView }): JSX.Element {
  const { failure, view } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  if (!failure) {
    return <ObstacleView kind="loading" />;
  }
  if (failure.kind === 'signedOut') {
    return <ObstacleView kind="signedOut" />;
  }
  if (failure.kind === 'invalid') {
    return <BadView problem={failure.message} onReset={view.reset} />;
  }
  const state = failure.kind === 'forbidden' ? 'forbidden' : 'failed';
  return (
    <Placeholder
      icon={CloudOffIcon}
      tone="error"
      title={t(`fleet.${state}.title`)}
      detail={failure.message}
      hint={t(`fleet.${state}.hint`)}
    />
  );
}

/** A host that cannot be listed never means that there are no clusters. */
function NoRows(props: { filtered: boolean; partial: boolean }): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const unfiltered = props.partial ? 'fleet.unknown' : 'fleet.empty';
  const state = props.filtered ? 'table.noMatch' : unfiltered;
  return (
    <Placeholder
      icon={props.filtered ? SearchIcon : InboxIcon}
      tone="neutral"
      title={t(`${state}.title`)}
      hint={t(`${state}.hint`)}
    />
  );
}

export function ClusterList({ view }: { view: FleetView }): JSX.Element {
  const { query, refine } = view;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const pages = usePages<FleetQuery, ClusterPage>(
    useCallback((asked, signal) => api.listClusters(asked, { signal }), [api]),
    query,
    { signals: fleetSignals },
  );
  const { value, failure, superseded } = pages.page;
  if (!value) {
    return <NoAnswer failure={superseded ? undefined : failure} view={view} />;
  }
  const partial = value.unavailableHosts.length > 0;
  return (
    <>
      <StaleNotice of={pages.page} />
      {partial && (
        <Notice
          tone="warning"
          text={t('fleet.partial')}
          detail={value.unavailableHosts.join(', ')}
        />
      )}
      {value.items.length === 0 ? (
        <NoRows
          filtered={view.filtered || superseded || pages.pageIndex > 0}
          partial={partial}
        />
      ) : (
        <>
          <ClusterTable
            clusters={value.items}
            stale={failure !== undefined}
            busy={superseded}
            sort={query.sort}
            onSort={sort => refine({ sort })}
          />
          <Pager rows={{ ...pages, query, refine }} page={value} />
        </>
      )}
    </>
  );
}
