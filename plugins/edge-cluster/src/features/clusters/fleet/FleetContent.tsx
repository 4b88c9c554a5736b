import { Content, LinkButton } from '@backstage/core-components';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import { makeStyles } from '@material-ui/core/styles';
import { Route, Routes } from 'react-router-dom';
import { useOptions } from '../../../hooks/useOptions';
import { usePolled } from '../../../hooks/usePolled';
import { useTranslation } from '../../../translation';
import { Notice } from '../../../components/common/Notice';
import { OffboardingContent } from '../../access/offboarding';
import { BadView } from './BadView';
import { ClusterList } from './ClusterList';
import { useTemplateUrl } from '../form/useTemplateUrl';
import { DeletedClusters } from '../../backups/DeletedClusters';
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
  actions: {
    display: 'flex',
    gap: theme.spacing(1.5),
    '& a': { textTransform: 'none' },
  },
}));

/** Every cluster that the user may list. */
function Fleet(): JSX.Element {
  const { t } = useTranslation();
  const classes = useStyles();
  const options = useOptions();
  const createUrl = useTemplateUrl()?.('edge-cluster-create');
  const view = useFleetView();
  const fleet = usePolled(['fleet'], (api, options) => api.getFleet(options), {
    signals: fleetSignals,
  });
  return (
    <Content>
      <div className={classes.root}>
        <FleetSummary fleet={fleet} view={view} />
        <EntityInfoCard
          title={t('fleet.clusters')}
          headerActions={
            <div className={classes.actions}>
              {fleet.value?.mayOffboard && (
                <LinkButton to="offboarding" variant="outlined">
                  {t('offboarding.title')}
                </LinkButton>
              )}
              {createUrl && (
                <LinkButton
                  to={createUrl}
                  variant="contained"
                  color="primary"
                  disableElevation
                >
                  {t('fleet.create')}
                </LinkButton>
              )}
            </div>
          }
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
        {options.value?.backups && <DeletedClusters />}
      </div>
    </Content>
  );
}

/** The fleet page and its offboarding page, without a header: the new frontend system draws one. */
export function FleetContent(): JSX.Element {
  return (
    <Routes>
      <Route path="offboarding" element={<OffboardingContent />} />
      <Route index element={<Fleet />} />
    </Routes>
  );
}
