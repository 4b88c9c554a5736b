import { Content, LinkButton } from '@backstage/core-components';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import {
  fleetNodeQuerySchema,
  parseInput,
  type FleetNode,
  type FleetNodePage,
  type FleetNodeQuery,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { Notice } from '../../../../components/common/Notice';
import { usePagedRows } from '../../../../hooks/usePagedRows';
import {
  useUrlView,
  type UrlView,
  type ViewRules,
} from '../../../../hooks/useUrlView';
import { useTranslation } from '../../../../translation';
import { fleetSignals } from '../fleetSignals';
import { ViewGate, ViewList } from '../ViewList';
import { DeviceFilters } from './DeviceFilters';
import { DeviceTable } from './DeviceTable';

const RULES: ViewRules<FleetNodeQuery> = {
  parse: given => parseInput(fleetNodeQuerySchema, given, 'URL'),
  filters: [
    'q',
    'ready',
    'offline',
    'lag',
    'type',
    'cluster',
    'labelSelector',
    'clusterSelector',
  ],
};
const NAMES_SHOWN = 20;

function ClustersNotice({
  text,
  names = [],
}: {
  text: string;
  names?: string[];
}): JSX.Element | null {
  const shown = names.slice(0, NAMES_SHOWN).join(', ');
  return names.length > 0 ? (
    <Notice
      tone="warning"
      text={text}
      detail={names.length > NAMES_SHOWN ? `${shown}, …` : shown}
    />
  ) : null;
}

function DeviceList({ view }: { view: UrlView<FleetNodeQuery> }): JSX.Element {
  const { query } = view;
  const { t } = useTranslation();
  const rows = usePagedRows<FleetNode, FleetNodePage>(
    ['fleetNodes', query],
    (api, paging, options) =>
      api.listFleetNodes({ ...query, ...paging }, options),
    { signals: fleetSignals, url: true },
  );
  const { truncatedClusters, unknownClusters } = rows.page.value ?? {};
  return (
    <>
      <ClustersNotice text={t('devices.truncated')} names={truncatedClusters} />
      <ClustersNotice text={t('devices.unseen')} names={unknownClusters} />
      <ViewList subject="devices" view={view} rows={rows}>
        <DeviceTable rows={rows} />
      </ViewList>
    </>
  );
}

/** The nodes of every cluster whose nodes the user may see. */
export function DevicesContent(): JSX.Element {
  const { t } = useTranslation();
  const view = useUrlView(RULES);
  return (
    <Content>
      <EntityInfoCard
        title={t('devices.title')}
        headerActions={
          <LinkButton
            to=".."
            variant="outlined"
            style={{ textTransform: 'none' }}
          >
            {t('devices.back')}
          </LinkButton>
        }
      >
        <DeviceFilters view={view} />
        <ViewGate subject="devices" view={view}>
          <DeviceList view={view} />
        </ViewGate>
      </EntityInfoCard>
    </Content>
  );
}
