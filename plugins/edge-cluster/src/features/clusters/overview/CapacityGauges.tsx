import type { Capacity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { makeStyles } from '@material-ui/core/styles';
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

const useStyles = makeStyles(theme => ({
  gauges: {
    display: 'grid',
    gridTemplateColumns: 'repeat(3, minmax(0, 1fr))',
    gap: theme.spacing(2.5),
  },
}));

/** What pods ask for, against what the nodes offer. */
export function CapacityGauges(props: { clusterName: string }): JSX.Element {
  const { clusterName } = props;
  const { t } = useTranslation();
  const classes = useStyles();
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
          <div className={classes.gauges}>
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
          </div>
        )
      }
    </Loaded>
  );
}
