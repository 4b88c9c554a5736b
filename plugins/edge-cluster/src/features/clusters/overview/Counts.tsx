import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useTranslation } from '../../../translation';
import { FactValue } from './FactValue';

/** How many of a cluster's servers or workers are ready. */
function Count(props: {
  cluster: Cluster;
  desired: number;
  ready: number;
}): JSX.Element {
  const { cluster, desired, ready } = props;
  const { t } = useTranslation();
  if (cluster.status.phase === 'Sleeping') {
    return <>{t('overview.asleep')}</>;
  }
  return (
    <>
      {ready === desired
        ? ready
        : t('overview.someReady', {
            ready: String(ready),
            desired: String(desired),
          })}
    </>
  );
}

export function Servers({ cluster }: { cluster: Cluster }): JSX.Element {
  const { servers, phase } = cluster.status;
  const counts = servers ?? {
    desired: cluster.servers,
    ready: phase === 'Ready' ? cluster.servers : 0,
  };
  return <Count cluster={cluster} {...counts} />;
}

export function Workers({ cluster }: { cluster: Cluster }): JSX.Element {
  const { t } = useTranslation();
  const { count = 0, autoscale } = cluster.workers;
  const counts = cluster.status.workers ?? {
    desired: autoscale?.min ?? count,
    ready: 0,
  };
  const bounds =
    autoscale &&
    t('overview.autoscale', {
      min: String(autoscale.min),
      max: String(autoscale.max),
    });
  return (
    <FactValue note={bounds}>
      {count || autoscale || counts.ready ? (
        <Count cluster={cluster} {...counts} />
      ) : (
        0
      )}
    </FactValue>
  );
}
