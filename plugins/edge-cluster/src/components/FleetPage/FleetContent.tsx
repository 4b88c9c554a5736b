import { Content } from '@backstage/core-components';
import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import { makeStyles } from '@material-ui/core/styles';
import { useCallback } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { usePolled } from '../../hooks/usePolled';
import { edgeClusterTranslationRef } from '../../translation';
import { Notice } from '../common/Notice';
import { BadView } from './BadView';
import { ClusterList } from './ClusterList';
import { CreateButton } from './CreateButton';
import { FleetFilters } from './FleetFilters';
import { fleetSignals } from './fleetSignals';
import { FleetSummary } from './FleetSummary';
import { useFleetView } from './useFleetView';

const useStyles = makeStyles(theme => ({
  root: {
    display: 'grid',
    gridTemplateColumns: 'minmax(0, 1fr)',
    gap: theme.spacing(3),
  },
}));

/** Every cluster that the user may list. It has no header, since the new frontend system draws its own. */
export function FleetContent(): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const view = useFleetView();
  const fleet = usePolled(
    useCallback(signal => api.getFleet({ signal }), [api]),
    { signals: fleetSignals },
  );
  return (
    <Content>
      <div className={useStyles().root}>
        <FleetSummary fleet={fleet} view={view} />
        <EntityInfoCard
          title={t('fleet.clusters')}
          headerActions={<CreateButton />}
        >
          <FleetFilters
            view={view}
            hosts={fleet.value?.hosts.map(host => host.name) ?? []}
          />
          {view.ignored.length > 0 && (
            <Notice
              tone="warning"
              text={t('fleet.ignored')}
              detail={view.ignored.join(', ')}
            />
          )}
          {view.problem ? (
            <BadView problem={view.problem} onReset={view.reset} />
          ) : (
            <ClusterList view={view} />
          )}
        </EntityInfoCard>
      </div>
    </Content>
  );
}
