import {
  dnsLabelSchema,
  fleetNodeQuerySchema,
  type FleetNodeQuery,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { ActionButton } from '../../../../components/common/ActionButton';
import {
  FilterBar,
  SearchFilter,
  SelectFilter,
  TextFilter,
} from '../../../../components/table';
import type { UrlView } from '../../../../hooks/useUrlView';
import { useTranslation } from '../../../../translation';
import { LONGEST_SELECTOR, TYPED } from '../FleetFilters';

const STATES = {
  offline: { ready: undefined, offline: true },
  notReady: { ready: false, offline: undefined },
  ready: { ready: true, offline: undefined },
};
const ANY_STATE = { ready: undefined, offline: undefined };
const STATE_NAMES = Object.keys(STATES) as Array<keyof typeof STATES>;

export function DeviceFilters(props: {
  view: UrlView<FleetNodeQuery>;
}): JSX.Element {
  const { query, filtered, refine, reset } = props.view;
  const { shape } = fleetNodeQuerySchema;
  const { t } = useTranslation();
  return (
    <FilterBar>
      <SearchFilter rows={{ query, refine: change => refine(change, TYPED) }} />
      <SelectFilter
        label={t('columns.status')}
        any={t('devices.allStates')}
        choices={STATE_NAMES}
        labelOf={state => t(`devices.state.${state}`)}
        value={STATE_NAMES.find(
          state =>
            STATES[state].ready === query.ready &&
            STATES[state].offline === query.offline,
        )}
        onChange={state => refine(state ? STATES[state] : ANY_STATE)}
      />
      <SelectFilter
        label={t('devices.lag')}
        any={t('devices.allLags')}
        choices={shape.lag.unwrap().options}
        labelOf={lag => t(`devices.lags.${lag}`)}
        value={query.lag}
        onChange={lag => refine({ lag })}
      />
      <SelectFilter
        label={t('columns.type')}
        any={t('devices.allTypes')}
        choices={shape.type.unwrap().options}
        labelOf={type => t(`nodes.${type}`)}
        value={query.type}
        onChange={type => refine({ type })}
      />
      <TextFilter
        label={t('devices.cluster')}
        value={query.cluster}
        problemWith={text =>
          dnsLabelSchema.safeParse(text).success
            ? undefined
            : t('devices.notAName')
        }
        onChange={cluster => refine({ cluster }, TYPED)}
      />
      <TextFilter
        label={t('devices.labels')}
        placeholder={t('devices.labelsExample')}
        maxLength={LONGEST_SELECTOR}
        value={query.labelSelector}
        onChange={labelSelector => refine({ labelSelector }, TYPED)}
      />
      <TextFilter
        label={t('devices.clusterLabels')}
        placeholder={t('fleet.labelsExample')}
        maxLength={LONGEST_SELECTOR}
        value={query.clusterSelector}
        onChange={clusterSelector => refine({ clusterSelector }, TYPED)}
      />
      {filtered && (
        <ActionButton color="primary" onClick={() => reset()}>
          {t('fleet.clear')}
        </ActionButton>
      )}
    </FilterBar>
  );
}
