import type {
  Cluster,
  ClusterPage,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import CloudOffIcon from '@material-ui/icons/CloudOff';
import InboxIcon from '@material-ui/icons/InboxOutlined';
import ProblemIcon from '@material-ui/icons/ReportProblemOutlined';
import SearchIcon from '@material-ui/icons/Search';
import type { Failure } from '../../../api/Failure';
import { ActionButton } from '../../../components/common/ActionButton';
import { usePagedRows } from '../../../hooks/usePagedRows';
import { useTranslation } from '../../../translation';
import { Notice } from '../../../components/common/Notice';
import { ObstacleView } from '../../../components/states/ObstacleView';
import { Placeholder } from '../../../components/states/Placeholder';
import { StaleNotice } from '../../../components/states/StaleNotice';
import { ClusterTable } from './ClusterTable';
import { fleetSignals } from './fleetSignals';
import type { FleetView } from './useFleetView';

/** Stands in for the list when its URL asks for something that cannot be. */
export function BadView(props: {
  problem: string;
  onReset(): void;
}): JSX.Element {
  const { t } = useTranslation();
  return (
    <Placeholder
      icon={ProblemIcon}
      tone="warning"
      title={t('fleet.badView.title')}
      detail={props.problem}
      hint={t('fleet.badView.hint')}
      action={
        <ActionButton
          variant="outlined"
          color="primary"
          onClick={() => props.onReset()}
        >
          {t('fleet.badView.reset')}
        </ActionButton>
      }
    />
  );
}

function NoAnswer(props: { failure?: Failure; view: FleetView }): JSX.Element {
  const { failure, view } = props;
  const { t } = useTranslation();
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

/** An empty list means that there are no clusters only if every host has answered. */
function NoRows(props: { filtered: boolean; partial: boolean }): JSX.Element {
  const { t } = useTranslation();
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
  const { query } = view;
  const { t } = useTranslation();
  const pages = usePagedRows<Cluster, ClusterPage>(
    ['clusters', query],
    (api, paging, options) =>
      api.listClusters({ ...query, ...paging }, options),
    { signals: fleetSignals, url: true },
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
        <ClusterTable rows={pages} />
      )}
    </>
  );
}
