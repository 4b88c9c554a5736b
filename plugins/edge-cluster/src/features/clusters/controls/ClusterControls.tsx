import type {
  Cluster,
  ClusterPermissions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { makeStyles } from '@material-ui/core/styles';
import { useState, type ComponentType } from 'react';
import { useOptions } from '../../../hooks/useOptions';
import { useTranslation } from '../../../translation';
import { ActionButton } from '../../../components/common/ActionButton';
import { AccessDialog } from '../../access/AccessDialog';
import { AddonsDialog } from '../../deploy/AddonsDialog';
import { DeleteDialog } from './DeleteDialog';
import { ExpiryDialog } from './ExpiryDialog';
import { MoveDialog } from '../../backups/MoveDialog';
import { PendingDialog } from './PendingDialog';
import { ProtectionDialog } from './ProtectionDialog';
import { ScaleDialog } from './ScaleDialog';
import { SkipBackupDialog } from '../../backups/SkipBackupDialog';
import { SleepDialog } from './SleepDialog';
import type { ControlProps, OptionsControlProps } from './types';
import { UpgradeDialog } from './UpgradeDialog';
import { WakeButton } from './WakeButton';

const useStyles = makeStyles(theme => ({
  root: {
    display: 'flex',
    flexWrap: 'wrap',
    gap: theme.spacing(0.75),
    marginBottom: theme.spacing(2.5),
    '& > button': { minWidth: 0 },
  },
}));

type Control = {
  id:
    | 'scale'
    | 'upgrade'
    | 'addons'
    | 'access'
    | 'sleep'
    | 'expiry'
    | 'protection'
    | 'move'
    | 'delete'
    | 'skipBackup';
  needs: 'update' | 'move' | 'delete';
} & (
  | { Dialog: ComponentType<ControlProps> }
  | { OptionsDialog: ComponentType<OptionsControlProps> }
);

const CONTROLS: Control[] = [
  { id: 'scale', needs: 'update', OptionsDialog: ScaleDialog },
  { id: 'upgrade', needs: 'update', OptionsDialog: UpgradeDialog },
  { id: 'addons', needs: 'update', OptionsDialog: AddonsDialog },
  { id: 'access', needs: 'update', Dialog: AccessDialog },
  { id: 'sleep', needs: 'update', Dialog: SleepDialog },
  { id: 'expiry', needs: 'update', OptionsDialog: ExpiryDialog },
  { id: 'protection', needs: 'update', Dialog: ProtectionDialog },
  { id: 'move', needs: 'move', OptionsDialog: MoveDialog },
  { id: 'delete', needs: 'delete', Dialog: DeleteDialog },
  { id: 'skipBackup', needs: 'delete', Dialog: SkipBackupDialog },
];

function applies({ id }: Control, cluster: Cluster): boolean {
  const { phase, conditions } = cluster.status;
  if (phase !== 'Deleting') {
    return id !== 'skipBackup';
  }
  if (id === 'skipBackup') {
    return conditions.some(
      ({ type, status, reason }) =>
        type === 'Stalled' && status === 'True' && reason === 'BackupFailed',
    );
  }
  // Protection can hold back a delete that was made on the host.
  return id === 'protection' && cluster.deletionProtection;
}

function Toolbar(props: {
  cluster: Cluster;
  controls: Control[];
}): JSX.Element {
  const { cluster, controls } = props;
  const { t } = useTranslation();
  const classes = useStyles();
  const options = useOptions();
  const [open, setOpen] = useState<{ control: Control; cluster: Cluster }>();

  function dialogOf(control: Control, opened: Cluster): JSX.Element {
    const shared: ControlProps = {
      cluster: opened,
      onReload: present => setOpen({ control, cluster: present }),
      onClose: () => setOpen(undefined),
    };
    if ('Dialog' in control) {
      return <control.Dialog key={opened.etag} {...shared} />;
    }
    return options.value ? (
      <control.OptionsDialog
        key={opened.etag}
        {...shared}
        options={options.value}
      />
    ) : (
      <PendingDialog
        title={t(`controls.${control.id}.title`, { name: opened.name })}
        failure={options.failure}
        onClose={shared.onClose}
      />
    );
  }

  return (
    <div role="group" aria-label={t('controls.label')} className={classes.root}>
      {controls.map(control =>
        control.id === 'sleep' && cluster.sleeping ? (
          <WakeButton key="wake" clusterName={cluster.name} size="small" />
        ) : (
          <ActionButton
            key={control.id}
            variant="outlined"
            size="small"
            aria-haspopup="dialog"
            onClick={() => setOpen({ control, cluster })}
          >
            {t(`controls.${control.id}.action`)}
          </ActionButton>
        ),
      )}
      {open && dialogOf(open.control, open.cluster)}
    </div>
  );
}

/** The buttons that change a cluster, as far as the user may. */
export function ClusterControls(props: {
  cluster: Cluster;
  permissions: ClusterPermissions;
}): JSX.Element | null {
  const { cluster, permissions } = props;
  const controls = CONTROLS.filter(
    control => permissions[control.needs] && applies(control, cluster),
  );
  return controls.length > 0 ? (
    <Toolbar cluster={cluster} controls={controls} />
  ) : null;
}
