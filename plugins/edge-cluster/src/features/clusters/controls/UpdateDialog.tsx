import { useApi } from '@backstage/core-plugin-api';
import type { ClusterPatch } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import {
  FormDialog,
  type FormDialogProps,
} from '../../../components/common/FormDialog';
import type { ControlProps } from './types';
import type { FieldErrors } from './useFieldErrors';

export interface UpdateDialogProps
  extends Omit<FormDialogProps, 'submit' | 'reload' | 'onClose'> {
  control: ControlProps;
  patch: ClusterPatch;
  /** Lets the caller's fields show the errors that concern them. */
  errors?: FieldErrors;
}

/** Patches a cluster, unless someone has changed it since the dialog opened. */
export function UpdateDialog(props: UpdateDialogProps): JSX.Element {
  const { control, patch, errors, ...form } = props;
  const { name, etag } = control.cluster;
  const api = useApi(edgeClusterApiRef);
  return (
    <FormDialog
      {...form}
      staysOpen
      submit={options =>
        api
          .updateCluster(name, patch, { ...options, ifMatch: etag })
          .then(control.onClose, errors?.claim)
      }
      reload={() => api.getCluster(name).then(control.onReload)}
      onClose={control.onClose}
    />
  );
}
