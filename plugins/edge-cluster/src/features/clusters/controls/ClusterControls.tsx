import {
  Button,
  ButtonLink,
  Flex,
  Menu,
  MenuItem,
  MenuSeparator,
  MenuTrigger,
} from '@backstage/ui';
import type {
  Cluster,
  ClusterPermissions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import MoreIcon from '@material-ui/icons/ExpandMore';
import { useEffect, useRef, useState } from 'react';
import { useResolvedPath } from 'react-router-dom';
import { useOptions } from '../../../hooks/useOptions';
import { useTranslation } from '../../../translation';
import { AccessDialog } from '../../access/AccessDialog';
import { RotateKeysDialog } from '../../access/RotateKeysDialog';
import { AddonsDialog } from '../../deploy/AddonsDialog';
import { DeleteDialog } from './DeleteDialog';
import { ExpiryDialog } from './ExpiryDialog';
import { MoveDialog } from '../../backups/MoveDialog';
import { PendingDialog } from '../../../components/states/PendingDialog';
import { ProtectionDialog } from './ProtectionDialog';
import { ScaleDialog } from './ScaleDialog';
import { SkipBackupDialog } from '../../backups/SkipBackupDialog';
import { SleepDialog } from './SleepDialog';
import type { ControlProps } from './types';
import { UpgradeDialog } from './UpgradeDialog';
import { WakeButton } from '../../../components/states/WakeButton';

// An OptionsDialog needs the platform team's options, and waits for them.
const CONTROLS = [
  { id: 'scale', needs: 'update', OptionsDialog: ScaleDialog },
  { id: 'upgrade', needs: 'update', OptionsDialog: UpgradeDialog },
  { id: 'addons', needs: 'update', OptionsDialog: AddonsDialog },
  { id: 'access', needs: 'update', Dialog: AccessDialog },
  { id: 'sleep', needs: 'update', Dialog: SleepDialog },
  { id: 'expiry', needs: 'update', OptionsDialog: ExpiryDialog },
  { id: 'protection', needs: 'update', Dialog: ProtectionDialog },
  { id: 'move', needs: 'move', OptionsDialog: MoveDialog },
  { id: 'rotate', needs: 'rotate', Dialog: RotateKeysDialog },
  { id: 'delete', needs: 'delete', Dialog: DeleteDialog },
  { id: 'skipBackup', needs: 'delete', Dialog: SkipBackupDialog },
] as const;

type Control = (typeof CONTROLS)[number];

function applies({ id }: Control, cluster: Cluster): boolean {
  const { phase, conditions } = cluster.status;
  if (phase !== 'Deleting') {
    return id !== 'skipBackup' && !(id === 'sleep' && cluster.sleeping);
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

/** The main actions as buttons, and the others in a menu, as far as the user may use them. */
export function ClusterControls(props: {
  cluster: Cluster;
  permissions: ClusterPermissions;
}): JSX.Element | null {
  const { cluster, permissions } = props;
  const { t } = useTranslation();
  const kubeconfigTab = useResolvedPath('kubeconfig').pathname;
  const options = useOptions();
  const [open, setOpen] = useState<{ control: Control; cluster: Cluster }>();

  // A dialog gives the focus back to its opener, but a menu item is gone by then.
  const menuButton = useRef<HTMLButtonElement>(null);
  const isFromMenu = open !== undefined && open.control.id !== 'scale';
  useEffect(() => {
    const button = isFromMenu ? menuButton.current : null;
    return () => button?.focus();
  }, [isFromMenu]);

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

  const controls = CONTROLS.filter(
    control => permissions[control.needs] && applies(control, cluster),
  );
  const scale = controls.find(({ id }) => id === 'scale');
  const [changes, deletions] = [false, true].map(deletes =>
    controls
      .filter(one => one !== scale && (one.needs === 'delete') === deletes)
      .map(control => (
        <MenuItem
          key={control.id}
          color={deletes ? 'danger' : 'primary'}
          onAction={() => setOpen({ control, cluster })}
        >
          {t(`controls.${control.id}.action`)}
        </MenuItem>
      )),
  );
  const { sleeping, status } = cluster;
  const mayConnect =
    permissions.kubeconfigs.length > 0 &&
    !sleeping &&
    status.apiFirstUpAt &&
    status.phase !== 'Deleting';

  if (controls.length === 0 && !mayConnect && !open) {
    return null;
  }
  return (
    <Flex
      role="group"
      aria-label={t('controls.label')}
      gap="2"
      justify="end"
      style={{ flexWrap: 'wrap' }}
    >
      {mayConnect && (
        <ButtonLink href={kubeconfigTab}>{t('controls.connect')}</ButtonLink>
      )}
      {scale && sleeping && <WakeButton clusterName={cluster.name} />}
      {scale && (
        <Button
          variant="secondary"
          aria-haspopup="dialog"
          onPress={() => setOpen({ control: scale, cluster })}
        >
          {t('controls.scale.action')}
        </Button>
      )}
      {changes.length + deletions.length > 0 && (
        <MenuTrigger>
          <Button ref={menuButton} variant="secondary" iconEnd={<MoreIcon />}>
            {t('controls.more')}
          </Button>
          <Menu placement="bottom end">
            {changes}
            {changes.length > 0 && deletions.length > 0 && <MenuSeparator />}
            {deletions}
          </Menu>
        </MenuTrigger>
      )}
      {open && dialogOf(open.control, open.cluster)}
    </Flex>
  );
}
