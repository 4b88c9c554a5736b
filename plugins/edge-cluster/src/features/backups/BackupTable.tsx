import type { Backup } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import BackupIcon from '@material-ui/icons/BackupOutlined';
import SearchIcon from '@material-ui/icons/Search';
import type { PagedRows } from '../../hooks/usePagedRows';
import { useTranslation } from '../../translation';
import { formatBytes } from '../../utils/formatBytes';
import { Hint } from '../../components/common/Hint';
import { StatusLabel } from '../../components/common/StatusLabel';
import type { Tone } from '../../components/common/tones';
import { PagedTable, RowButton, type Column } from '../../components/table';
import { obstacleOf } from '../../components/states/Obstacle';
import { ObstacleView } from '../../components/states/ObstacleView';
import { Placeholder } from '../../components/states/Placeholder';
import { formatShortTime } from '../../utils/formatTime';
import type { BackupAction } from './types';

const TONES: Record<Backup['phase'], Tone> = {
  Running: 'busy',
  Completed: 'ok',
  Failed: 'error',
};

const useStyles = makeStyles(theme => ({
  actions: {
    display: 'flex',
    flexWrap: 'wrap',
    margin: theme.spacing(-0.5, -0.625),
    '& button': { minWidth: 0 },
  },
  cause: { maxWidth: 360, overflowWrap: 'anywhere' },
}));

export interface BackupTableProps {
  rows: PagedRows<Backup>;
  /** What the user may do with a completed backup. */
  actions: BackupAction[];
  canRestore: boolean;
  onAction(action: BackupAction, backup: Backup): void;
}

function Note(props: { children: string }): JSX.Element {
  return (
    <Typography variant="body2" color="textSecondary" noWrap>
      <small>{props.children}</small>
    </Typography>
  );
}

function useColumns(props: BackupTableProps): Column<Backup>[] {
  const { actions, canRestore, onAction } = props;
  const { t } = useTranslation();
  const classes = useStyles();
  const buttons: Column<Backup> = {
    title: t('columns.actions'),
    actions: true,
    render: backup =>
      backup.phase === 'Completed' ? (
        <div className={classes.actions}>
          {actions.map(action => (
            <RowButton
              key={action}
              aria-label={t(`backups.${action}.one`, { id: backup.id })}
              disabled={action === 'restore' && !canRestore}
              onClick={() => onAction(action, backup)}
            >
              {t(`backups.${action}.action`)}
            </RowButton>
          ))}
        </div>
      ) : undefined,
  };
  return [
    {
      title: t('backups.columns.taken'),
      sortBy: 'createdAt',
      render: ({ createdAt, id }) => (
        <>
          {formatShortTime(createdAt)} <Note>{id}</Note>
        </>
      ),
    },
    {
      title: t('columns.status'),
      sortBy: 'phase',
      wraps: true,
      render: ({ phase, message }) => (
        <>
          <StatusLabel tone={TONES[phase]}>{phase}</StatusLabel>
          {message && (
            <div className={classes.cause}>
              <Hint>{message}</Hint>
            </div>
          )}
        </>
      ),
    },
    {
      title: t('backups.columns.reason'),
      sortBy: 'reason',
      render: ({ reason, version, expiresAt }) => (
        <>
          {t(`backups.reasons.${reason}`)} <Note>{version}</Note>
          {expiresAt && (
            <Note>
              {t('backups.keptUntil', { time: formatShortTime(expiresAt) })}
            </Note>
          )}
        </>
      ),
    },
    {
      title: t('backups.columns.size'),
      sortBy: 'sizeBytes',
      render: ({ sizeBytes }) =>
        sizeBytes === undefined ? undefined : formatBytes(sizeBytes),
    },
    ...(actions.length > 0 ? [buttons] : []),
  ];
}

/** The list comes from the store, so it does not depend on the cluster's API. */
export function BackupTable(props: BackupTableProps): JSX.Element {
  const { rows } = props;
  const { t } = useTranslation();
  const columns = useColumns(props);
  const { value: page, failure, superseded } = rows.page;
  if (!page) {
    // The store is what failed, so the texts about an unreachable cluster do not fit.
    const { kind, message } = obstacleOf(failure);
    const isRemote = kind === 'unreachable' || kind === 'apiDown';
    return (
      <ObstacleView kind={isRemote ? 'unexpected' : kind} message={message} />
    );
  }
  if (page.items.length === 0) {
    const filtered = rows.query.q || superseded || rows.pageIndex > 0;
    const text = filtered ? 'table.noMatch' : 'backups.empty';
    return (
      <Placeholder
        icon={filtered ? SearchIcon : BackupIcon}
        tone="neutral"
        title={t(`${text}.title`)}
        hint={t(`${text}.hint`)}
      />
    );
  }
  return (
    <PagedTable
      label={t('backups.title')}
      columns={columns}
      rows={rows}
      keyOf={backup => backup.id}
    />
  );
}
