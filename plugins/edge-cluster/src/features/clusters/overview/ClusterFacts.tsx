import { Link } from '@backstage/core-components';
import type {
  Cluster,
  ClusterPermissions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { makeStyles } from '@material-ui/core/styles';
import type { ReactNode } from 'react';
import { useTranslation } from '../../../translation';
import { formatTime } from '../../../utils/formatTime';
import { Age } from '../../../components/common/Age';
import { CopyButton } from '../../../components/common/CopyButton';
import { StatusLabel } from '../../../components/common/StatusLabel';
import { AccessList } from './AccessList';
import { Addons } from '../../deploy/Addons';
import { LastBackup, NextBackup } from '../../backups/backupFacts';
import { useNodeCounts } from '../fleet/useNodeCounts';
import { CapacityGauges } from './CapacityGauges';
import { statusTone } from '../../../components/states/adviceFor';
import { Certificates, Servers, Storage, Version, Workers } from './facts';
import { FactValue } from './FactValue';
import { RecentEvents } from './RecentEvents';
import { Urls } from './Urls';

// Labels and values are styled like those of the catalog's About card, which stands beside this one.
const useStyles = makeStyles(theme => ({
  facts: {
    display: 'grid',
    gridTemplateColumns: 'repeat(3, minmax(0, 1fr))',
    gap: theme.spacing(2.5),
    margin: 0,
    '& dt': {
      ...theme.typography.caption,
      marginBottom: theme.spacing(0.5),
      color: theme.palette.text.secondary,
      fontSize: 10,
      fontWeight: 'bold',
      letterSpacing: 0.5,
      textTransform: 'uppercase',
    },
    '& dd': {
      ...theme.typography.body2,
      display: 'flex',
      alignItems: 'center',
      gap: theme.spacing(1),
      margin: 0,
      fontWeight: 'bold',
      overflowWrap: 'anywhere',
    },
  },
  summary: {
    gridTemplateColumns: 'repeat(auto-fit, minmax(150px, 1fr))',
    marginBottom: theme.spacing(2.5),
    paddingBottom: theme.spacing(2.5),
    borderBottom: `1px solid ${theme.palette.divider}`,
    '& dd': { fontSize: '1rem' },
    // The copy button must not make its line taller.
    '& button': { margin: theme.spacing(-1, 0) },
  },
  double: { gridColumn: 'span 2' },
  wide: { gridColumn: '1 / -1' },
}));

function Fact(props: {
  label: string;
  className?: string;
  children: ReactNode;
}): JSX.Element {
  return (
    <div className={props.className}>
      <dt>{props.label}</dt>
      <dd>{props.children}</dd>
    </div>
  );
}

interface FactsProps {
  cluster: Cluster;
  /** Absent until the permissions have loaded. */
  permissions?: ClusterPermissions;
}

/** What most visitors come for: the cluster's health, its nodes, and its addresses. */
export function Summary({ cluster, permissions }: FactsProps): JSX.Element {
  const { t } = useTranslation();
  const classes = useStyles();
  const { phase, endpoint } = cluster.status;
  const counts = useNodeCounts([cluster]);
  const count = counts.failure ? undefined : counts.value?.get(cluster.name);
  const nodes = count?.stale ? undefined : count;
  const nodesLink = nodes &&
    permissions?.inspect &&
    !permissions.namespaces && (
      <Link to="nodes">
        {t(
          nodes.total || cluster.workers.shared
            ? 'overview.seeNodes'
            : 'overview.addNode',
        )}
      </Link>
    );
  return (
    <dl className={`${classes.facts} ${classes.summary}`}>
      <Fact label={t('overview.health')}>
        <span role="status">
          <StatusLabel tone={statusTone(cluster.status)}>{phase}</StatusLabel>
        </span>
      </Fact>
      <Fact label={t('overview.nodes')}>
        <FactValue note={nodesLink}>
          {nodes
            ? t('overview.someReady', {
                ready: String(nodes.ready),
                desired: String(nodes.total),
              })
            : '–'}
        </FactValue>
      </Fact>
      <Fact label={t('overview.endpoint')} className={classes.double}>
        {endpoint ?? t('overview.noEndpoint')}
        {endpoint && (
          <CopyButton text={endpoint} label={t('overview.copyEndpoint')} />
        )}
      </Fact>
      {cluster.workers.shared &&
        permissions?.inspect &&
        phase !== 'Deleting' && (
          <Fact label={t('overview.urls.title')} className={classes.wide}>
            <Urls clusterName={cluster.name} />
          </Fact>
        )}
    </dl>
  );
}

export function ClusterFacts(props: FactsProps): JSX.Element {
  const { cluster, permissions } = props;
  const { t } = useTranslation();
  const classes = useStyles();
  const { access = [], deletionProtection, expiresAt, sleeping } = cluster;
  const { addons = [], apiFirstUpAt, phase } = cluster.status;
  const looksInside =
    permissions?.inspect && apiFirstUpAt && !sleeping && phase !== 'Deleting';
  return (
    <dl className={classes.facts}>
      <Fact label={t('overview.distribution')}>{cluster.distribution}</Fact>
      <Fact label={t('overview.version')}>
        <Version cluster={cluster} />
      </Fact>
      <Fact label={t('overview.host')}>{cluster.host}</Fact>
      <Fact label={t('overview.servers')}>
        <Servers cluster={cluster} />
      </Fact>
      <Fact label={t('overview.workers')}>
        <Workers cluster={cluster} />
      </Fact>
      <Fact label={t('overview.storage')}>
        <Storage cluster={cluster} />
      </Fact>
      <Fact label={t('overview.age')}>
        <Age since={cluster.createdAt} />
      </Fact>
      <Fact label={t('overview.expires')}>
        {expiresAt ? formatTime(expiresAt) : t('overview.never')}
      </Fact>
      <Fact label={t('overview.certificates')}>
        <Certificates cluster={cluster} />
      </Fact>
      <Fact label={t('overview.deletionProtection')}>
        {t(deletionProtection ? 'overview.on' : 'overview.off')}
      </Fact>
      <Fact label={t('overview.lastBackup')}>
        <LastBackup cluster={cluster} />
      </Fact>
      <Fact label={t('overview.nextBackup')}>
        <NextBackup cluster={cluster} />
      </Fact>
      {looksInside && !permissions.namespaces && (
        <Fact label={t('overview.capacity.title')} className={classes.wide}>
          <CapacityGauges clusterName={cluster.name} />
        </Fact>
      )}
      {addons.length > 0 && (
        <Fact label={t('overview.addons')} className={classes.wide}>
          <Addons addons={addons} sleeping={sleeping} />
        </Fact>
      )}
      {access.length > 0 && (
        <Fact label={t('overview.access')} className={classes.wide}>
          <AccessList entries={access} />
        </Fact>
      )}
      {looksInside && (
        <Fact label={t('overview.events')} className={classes.wide}>
          <RecentEvents clusterName={cluster.name} source="tenant" />
        </Fact>
      )}
      {permissions?.inspect && (
        <Fact label={t('overview.changes')} className={classes.wide}>
          <RecentEvents clusterName={cluster.name} source="change" />
        </Fact>
      )}
    </dl>
  );
}
