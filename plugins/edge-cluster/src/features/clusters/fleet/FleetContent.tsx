import { Content, LinkButton } from '@backstage/core-components';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import { Flex } from '@backstage/ui';
import { Route, Routes } from 'react-router-dom';
import { useOptions } from '../../../hooks/useOptions';
import { usePolled } from '../../../hooks/usePolled';
import { useTranslation } from '../../../translation';
import { OffboardingContent } from '../../access/offboarding';
import { ClusterList } from './ClusterList';
import { DevicesContent } from './devices/DevicesContent';
import { useTemplateUrl } from '../form/useTemplateUrl';
import { DeletedClusters } from '../../backups/DeletedClusters';
import { FleetFilters } from './FleetFilters';
import { fleetSignals } from './fleetSignals';
import { FleetSummary } from './FleetSummary';
import { useFleetView } from './useFleetView';
import { ViewGate } from './ViewList';

const SENTENCE_CASE = { textTransform: 'none' } as const;

/** Every cluster that the user may list. */
function Fleet(): JSX.Element {
  const { t } = useTranslation();
  const options = useOptions();
  const createUrl = useTemplateUrl()?.('edge-cluster-create');
  const view = useFleetView();
  const fleet = usePolled(['fleet'], (api, request) => api.getFleet(request), {
    signals: fleetSignals,
  });
  return (
    <Content>
      <Flex direction="column" gap="6">
        <FleetSummary fleet={fleet} view={view} />
        <EntityInfoCard
          title={t('fleet.clusters')}
          headerActions={
            <Flex gap="3" justify="end" style={{ flexWrap: 'wrap' }}>
              <LinkButton to="devices" variant="outlined" style={SENTENCE_CASE}>
                {t('devices.title')}
              </LinkButton>
              {fleet.value?.mayOffboard && (
                <LinkButton
                  to="offboarding"
                  variant="outlined"
                  style={SENTENCE_CASE}
                >
                  {t('offboarding.title')}
                </LinkButton>
              )}
              {createUrl && (
                <LinkButton
                  to={createUrl}
                  variant="contained"
                  color="primary"
                  disableElevation
                  style={SENTENCE_CASE}
                >
                  {t('fleet.create')}
                </LinkButton>
              )}
            </Flex>
          }
        >
          <FleetFilters
            view={view}
            hosts={fleet.value?.hosts.map(host => host.name) ?? []}
            versions={Object.keys(fleet.value?.versions ?? {})}
          />
          <ViewGate subject="fleet" view={view}>
            <ClusterList view={view} />
          </ViewGate>
        </EntityInfoCard>
        {options.value?.backups && <DeletedClusters />}
      </Flex>
    </Content>
  );
}

/** The fleet page with its pages for devices and offboarding, without a header: the new frontend system draws one. */
export function FleetContent(): JSX.Element {
  return (
    <Routes>
      <Route path="devices" element={<DevicesContent />} />
      <Route path="offboarding" element={<OffboardingContent />} />
      <Route index element={<Fleet />} />
    </Routes>
  );
}
