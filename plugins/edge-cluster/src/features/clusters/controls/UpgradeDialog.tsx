import { useState } from 'react';
import { useTranslation } from '../../../translation';
import { Field } from '../../../components/common/Field';
import { Hint } from '../../../components/common/Hint';
import { UpdateDialog } from './UpdateDialog';
import type { OptionsControlProps } from './types';
import { upgradesOf } from './upgradesOf';

export function UpgradeDialog(props: OptionsControlProps): JSX.Element {
  const { cluster, options } = props;
  const { name, version: from } = cluster;
  const { t } = useTranslation();
  const upgrades = upgradesOf(cluster, options);
  const { startedVersion = from } = cluster.status;
  // An upgrade can be taken back until a server has run the new version.
  const back = startedVersion === from ? undefined : startedVersion;
  const [version, setVersion] = useState(
    upgrades.find(({ skips }) => !skips)?.version ?? back ?? '',
  );
  const backup =
    options.backups && cluster.backup?.beforeUpgrade !== false
      ? 'backup'
      : 'noBackup';
  const none = upgrades.length > 0 ? 'allSkip' : 'newest';

  return (
    <UpdateDialog
      title={t('controls.upgrade.title', { name })}
      description={t('controls.upgrade.description', { from })}
      action={t(
        version === back
          ? 'controls.upgrade.takeBack'
          : 'controls.upgrade.action',
      )}
      obstacle={version ? undefined : t(`controls.upgrade.${none}`, { from })}
      control={props}
      patch={{ version }}
    >
      <Field
        label={t('controls.upgrade.version')}
        hint={t(`controls.upgrade.${version === back ? 'neverRan' : backup}`, {
          from,
        })}
        value={version}
        onChange={setVersion}
      >
        {upgrades.map(one => (
          <option key={one.version} value={one.version} disabled={one.skips}>
            {one.skips
              ? t('controls.upgrade.skips', { version: one.version })
              : one.version}
          </option>
        ))}
        {back && <option value={back}>{back}</option>}
      </Field>
      {cluster.servers === 1 && <Hint>{t('controls.upgrade.outage')}</Hint>}
    </UpdateDialog>
  );
}
