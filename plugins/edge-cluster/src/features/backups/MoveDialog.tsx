import { useApi } from '@backstage/core-plugin-api';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { useTranslation } from '../../translation';
import { Field } from '../../components/common/Field';
import { FormDialog } from '../../components/common/FormDialog';
import type { OptionsControlProps } from '../clusters/controls/types';

export function MoveDialog(props: OptionsControlProps): JSX.Element {
  const { cluster, options, onClose } = props;
  const { name, exposure, storage } = cluster;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const hosts = options.hosts.filter(one => one.name !== cluster.host);
  const [host, setHost] = useState(hosts[0]?.name ?? '');
  const obstacle =
    (!host && 'noHost') ||
    (!options.backups && 'noStore') ||
    (storage.ephemeral && 'ephemeral') ||
    (cluster.sleeping && 'asleep') ||
    (cluster.status.operation?.phase === 'Running' && 'busy');

  return (
    <FormDialog
      title={t('controls.move.title', { name })}
      description={t('controls.move.description', { host: cluster.host })}
      action={t('controls.move.action')}
      obstacle={obstacle ? t(`controls.move.${obstacle}`) : undefined}
      submit={accepted => api.moveCluster(name, { host }, accepted)}
      onClose={onClose}
    >
      <Field
        label={t('controls.move.host')}
        hint={
          exposure.hostname
            ? t('controls.move.hostname', { hostname: exposure.hostname })
            : t('controls.move.noHostname')
        }
        value={host}
        onChange={setHost}
      >
        {hosts.map(one => (
          <option key={one.name}>{one.name}</option>
        ))}
      </Field>
    </FormDialog>
  );
}
