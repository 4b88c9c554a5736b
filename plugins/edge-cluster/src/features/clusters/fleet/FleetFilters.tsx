import { phaseSchema } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useTranslation } from '../../../translation';
import { ActionButton } from '../../../components/common/ActionButton';
import { CheckField } from '../../../components/common/CheckField';
import {
  FilterBar,
  SearchFilter,
  SelectFilter,
  TextFilter,
} from '../../../components/table';
import type { FleetView } from './useFleetView';

export const LONGEST_SELECTOR = 1024;
export const TYPED = { replace: true };

export function FleetFilters(props: {
  view: FleetView;
  hosts: string[];
  versions: string[];
}): JSX.Element {
  const { query, filtered, refine, reset } = props.view;
  const { t } = useTranslation();
  // The URL may name a host or a version that is not known, or not yet.
  const hosts = new Set(props.hosts.concat(query.host ?? []));
  const versions = new Set(props.versions.concat(query.version ?? []));
  return (
    <FilterBar>
      <SearchFilter rows={{ query, refine: change => refine(change, TYPED) }} />
      <SelectFilter
        label={t('fleet.phase')}
        any={t('fleet.allPhases')}
        choices={phaseSchema.options}
        value={query.phase}
        onChange={phase => refine({ phase })}
      />
      <SelectFilter
        label={t('fleet.host')}
        any={t('fleet.allHosts')}
        choices={[...hosts]}
        value={query.host}
        onChange={host => refine({ host })}
      />
      <SelectFilter
        label={t('columns.version')}
        any={t('fleet.allVersions')}
        choices={[...versions].sort((a, b) =>
          a.localeCompare(b, 'en', { numeric: true }),
        )}
        value={query.version}
        onChange={version => refine({ version })}
      />
      <TextFilter
        label={t('fleet.labels')}
        placeholder={t('fleet.labelsExample')}
        maxLength={LONGEST_SELECTOR}
        value={query.labelSelector}
        onChange={labelSelector => refine({ labelSelector }, TYPED)}
      />
      <CheckField
        label={t('fleet.mine')}
        checked={query.mine ?? false}
        onChange={mine => refine({ mine: mine || undefined })}
      />
      <CheckField
        label={t('fleet.withOfflineDevices')}
        checked={query.offlineDevices ?? false}
        onChange={only => refine({ offlineDevices: only || undefined })}
      />
      {filtered && (
        <ActionButton color="primary" onClick={() => reset()}>
          {t('fleet.clear')}
        </ActionButton>
      )}
    </FilterBar>
  );
}
