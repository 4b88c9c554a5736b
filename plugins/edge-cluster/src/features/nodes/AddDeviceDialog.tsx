import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { IssuedJoinToken } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { useOptions } from '../../hooks/useOptions';
import { edgeClusterTranslationRef } from '../../translation';
import { DoneDialog } from '../../components/common/DoneDialog';
import { PendingDialog } from '../clusters/controls/PendingDialog';
import { DeviceForm } from './DeviceForm';
import { JoinCommand } from './JoinCommand';

export interface AddDeviceDialogProps {
  clusterName: string;
  onClose(): void;
}

export function AddDeviceDialog(props: AddDeviceDialogProps): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const { value: options, failure } = useOptions();
  // The only copy of the command, which goes with the dialog.
  const [issued, setIssued] = useState<IssuedJoinToken>();
  const frame = { title: t('addDevice.title'), onClose: props.onClose };
  if (issued) {
    return (
      <DoneDialog {...frame}>
        <JoinCommand issued={issued} />
      </DoneDialog>
    );
  }
  return options ? (
    <DeviceForm {...props} limits={options.limits} onIssued={setIssued} />
  ) : (
    <PendingDialog {...frame} failure={failure} />
  );
}
