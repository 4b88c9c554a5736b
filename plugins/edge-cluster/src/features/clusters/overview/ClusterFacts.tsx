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
import { AccessList } from './AccessList';
import { Addons } from '../../deploy/Addons';
import { LastBackup, NextBackup } from '../../backups/Backups';
import { CapacityGauges } from './CapacityGauges';
import { Certificates } from './Certificates';
import { Changes } from './Changes';
import { Servers, Workers } from './Counts';
import { Storage } from './Storage';
import { TenantEvents } from './TenantEvents';
import { Version } from './Version';

// Labels and values are set like those of the catalog's About card, which stands beside this one.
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
  // The button does not make the line taller than that of the fact beside it.
  endpoint: {
    gridColumn: 'span 2',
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

export function ClusterFacts(props: {
  cluster: Cluster;
  /** Absent until they are known. */
  permissions?: ClusterPermissions;
}): JSX.Element {
  const { cluster, permissions } = props;
  const { t } = useTranslation();
  const classes = useStyles();
  const { access = [], deletionProtection, expiresAt, sleeping } = cluster;
  const { endpoint, addons = [], apiFirstUpAt, phase } = cluster.status;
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
      <Fact label={t('overview.endpoint')} className={classes.endpoint}>
        {endpoint ?? t('overview.noEndpoint')}
        {endpoint && (
          <CopyButton text={endpoint} label={t('overview.copyEndpoint')} />
        )}
      </Fact>
      <Fact label={t('overview.deletionProtection')}>
        {t(deletionProtection ? 'overview.on' : 'overview.off')}
      </Fact>
      <Fact label={t('overview.lastBackup')} className={classes.double}>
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
          <TenantEvents clusterName={cluster.name} />
        </Fact>
      )}
      {permissions?.inspect && (
        <Fact label={t('overview.changes')} className={classes.wide}>
          <Changes clusterName={cluster.name} />
        </Fact>
      )}
    </dl>
  );
}
