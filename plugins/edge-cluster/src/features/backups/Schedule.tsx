import {
  type Cluster,
  DEFAULT_BACKUPS_KEPT,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import { useState } from 'react';
import { useTranslation } from '../../translation';
import { formatTime } from '../../utils/formatTime';
import { scheduleOf } from './scheduleOf';
import { ActionButton } from '../../components/common/ActionButton';
import { Hint } from '../../components/common/Hint';
import { ScheduleDialog } from './ScheduleDialog';

const useStyles = makeStyles(theme => ({
  root: {
    display: 'flex',
    alignItems: 'flex-start',
    justifyContent: 'space-between',
    gap: theme.spacing(2),
    marginBottom: theme.spacing(2),
  },
}));

/** When backups are taken and how many are kept, with a way to change that. */
export function Schedule(props: {
  cluster: Cluster;
  editable: boolean;
}): JSX.Element {
  const { cluster, editable } = props;
  const { t } = useTranslation();
  const classes = useStyles();
  const [opened, setOpened] = useState<Cluster>();
  const kind = scheduleOf(cluster);
  const { schedule = '', keep = DEFAULT_BACKUPS_KEPT } = cluster.backup ?? {};
  const { nextBackupAt } = cluster.status;
  return (
    <div className={classes.root}>
      <div>
        <Typography variant="body2">
          {kind === 'own' &&
            t('backups.schedule.some', { schedule, keep: String(keep) })}
          {kind === 'daily' &&
            t('backups.schedule.daily', { keep: String(keep) })}
          {kind === 'never' && t('backups.schedule.none')}{' '}
          {kind !== 'never' &&
            nextBackupAt &&
            !cluster.sleeping &&
            t('backups.schedule.next', { time: formatTime(nextBackupAt) })}
        </Typography>
        <Hint>{t('backups.about')}</Hint>
      </div>
      {editable && (
        <ActionButton
          variant="outlined"
          size="small"
          aria-haspopup="dialog"
          onClick={() => setOpened(cluster)}
        >
          {t('backups.schedule.action')}
        </ActionButton>
      )}
      {opened && (
        <ScheduleDialog
          key={opened.etag}
          cluster={opened}
          onReload={setOpened}
          onClose={() => setOpened(undefined)}
        />
      )}
    </div>
  );
}
