import { Grid } from '@backstage/ui';
import type { Capacity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { insideCluster, usePolled } from '../../../hooks/usePolled';
import { useTranslation } from '../../../translation';
import { formatBytes } from '../../../utils/formatBytes';
import { Hint } from '../../../components/common/Hint';
import { Gauge } from './Gauge';
import { Loaded } from './Loaded';

const FORMATS: Array<[keyof Capacity, (amount: number) => string]> = [
  ['cpu', cores => String(Number(cores.toFixed(2)))],
  ['memory', bytes => (bytes ? formatBytes(bytes) : '0')],
  ['pods', String],
];

/** What pods ask for, against what the nodes offer. */
export function CapacityGauges(props: { clusterName: string }): JSX.Element {
  const { clusterName } = props;
  const { t } = useTranslation();
  const polled = usePolled(
    ['capacity', clusterName],
    (api, options) => api.getCapacity(clusterName, options),
    insideCluster(clusterName, 'nodes', 'pods'),
  );
  return (
    <Loaded of={polled}>
      {capacity =>
        FORMATS.every(([kind]) => capacity[kind].allocatable === 0) ? (
          <Hint>{t('overview.capacity.none')}</Hint>
        ) : (
          <Grid.Root columns="3" gap="5">
            {FORMATS.map(([kind, format]) => {
              const { requested, allocatable } = capacity[kind];
              return (
                <Gauge
                  key={kind}
                  label={t(`overview.capacity.${kind}.label`)}
                  share={requested && requested / allocatable}
                  text={t(`overview.capacity.${kind}.use`, {
                    requested: format(requested),
                    allocatable: format(allocatable),
                  })}
                />
              );
            })}
          </Grid.Root>
        )
      }
    </Loaded>
  );
}
