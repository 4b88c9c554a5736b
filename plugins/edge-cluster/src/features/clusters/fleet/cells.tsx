import { EntityRefLink } from '@backstage/plugin-catalog-react';
import {
  normalizeOwner,
  type Cluster,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import { useTranslation } from '../../../translation';
import { formatAge } from '../../../utils/formatAge';
import { formatTime } from '../../../utils/formatTime';
import { Hint } from '../../../components/common/Hint';
import { StatusLabel } from '../../../components/common/StatusLabel';
import { statusTone } from '../../../components/states/adviceFor';
import type { NodeCount } from './useNodeCounts';

const DAY_MS = 86_400_000;

const useStyles = makeStyles({ cause: { maxWidth: 200 } });

interface CellProps {
  cluster: Cluster;
}

export function PhaseCell({ cluster }: CellProps): JSX.Element {
  const { phase, message, devices } = cluster.status;
  const { t } = useTranslation();
  const classes = useStyles();
  return (
    <>
      <StatusLabel tone={statusTone(cluster.status)}>{phase}</StatusLabel>
      {devices?.offline ? (
        <div>
          <StatusLabel tone="error">
            {t('devices.offlineCount', { count: devices.offline })}
          </StatusLabel>
        </div>
      ) : null}
      {message && phase !== 'Ready' && phase !== 'Sleeping' && (
        <Typography
          noWrap
          variant="body2"
          color="textSecondary"
          title={message}
          className={classes.cause}
        >
          {message}
        </Typography>
      )}
    </>
  );
}

export function VersionCell({ cluster }: CellProps): JSX.Element {
  const running = cluster.status.version ?? cluster.version;
  return (
    <>
      {running}
      {running !== cluster.version && <div>→ {cluster.version}</div>}
    </>
  );
}

/** An object that was written to a host by hand can have any text for an owner. */
export function OwnerCell({ cluster }: CellProps): JSX.Element {
  const ref = normalizeOwner(cluster.owner);
  return ref ? (
    <EntityRefLink entityRef={ref} defaultKind="group" hideIcon />
  ) : (
    <>{cluster.owner}</>
  );
}

/** Marks what is shown of a cluster that is asleep or out of reach with its age. */
export function LastKnown({
  observedAt,
}: {
  observedAt?: string;
}): JSX.Element | null {
  const { t } = useTranslation();
  return observedAt ? (
    <Hint>
      <time dateTime={observedAt} title={formatTime(observedAt)}>
        {t('devices.lastKnown', {
          age: formatAge(Date.now() - Date.parse(observedAt)),
        })}
      </time>
    </Hint>
  ) : null;
}

export function NodesCell({
  ready,
  total,
  stale,
  observedAt,
  truncated,
}: NodeCount): JSX.Element {
  const complete = total > 0 && !stale ? 'ok' : 'neutral';
  return (
    <>
      <StatusLabel tone={ready < total ? 'warning' : complete}>
        {`${ready}/${total}${truncated ? '+' : ''}`}
      </StatusLabel>
      <LastKnown observedAt={observedAt} />
    </>
  );
}

export function ExpiryCell({ cluster }: CellProps): JSX.Element {
  const { t } = useTranslation();
  const { expiresAt } = cluster;
  if (!expiresAt) {
    return <>{t('fleet.never')}</>;
  }
  const leftMs = Date.parse(expiresAt) - Date.now();
  const text =
    leftMs > 0
      ? t('fleet.expiresIn', { time: formatAge(leftMs) })
      : t('fleet.expired');
  return (
    <time dateTime={expiresAt} title={formatTime(expiresAt)}>
      {leftMs < DAY_MS ? (
        <StatusLabel tone="warning">{text}</StatusLabel>
      ) : (
        text
      )}
    </time>
  );
}
