import { useState } from 'react';
import { usePolled } from '../../hooks/usePolled';
import { useTranslation } from '../../translation';
import { AddonChoice } from './AddonChoice';
import { openValuesOf, type ChosenAddon } from './addonValues';
import { UpdateDialog } from '../clusters/controls/UpdateDialog';
import { PendingDialog } from '../../components/states/PendingDialog';
import type { OptionsControlProps } from '../clusters/controls/types';

function AddonsForm(props: OptionsControlProps): JSX.Element {
  const { cluster, options } = props;
  const { t } = useTranslation();
  const stored = cluster.addons?.map(one => one.name) ?? [];
  const offers = new Map(
    options.addons
      .filter(one => one.distributions.includes(cluster.distribution))
      .filter(one => !(one.needsOwnNodes && cluster.workers.shared))
      .map(one => [one.name, one]),
  );
  const names = [...new Set([...offers.keys(), ...stored])];
  const [chosen, setChosen] = useState<ChosenAddon[]>(cluster.addons ?? []);
  const addons = chosen.map(({ name, values }) => {
    const open = offers.get(name)?.openValues;
    return { name, values: open ? openValuesOf(values, open) : values };
  });
  const removed = stored.filter(name => !chosen.some(one => one.name === name));

  return (
    <UpdateDialog
      title={t('controls.addons.title', { name: cluster.name })}
      description={t('controls.addons.description')}
      action={t('controls.save')}
      obstacle={names.length > 0 ? undefined : t('controls.addons.none')}
      danger={
        removed.length > 0
          ? {
              clusterName: cluster.name,
              loss: t('controls.addons.removes', { names: removed.join(', ') }),
            }
          : undefined
      }
      control={props}
      patch={{ addons: addons.length > 0 ? addons : null }}
    >
      {names.map(name => (
        <AddonChoice
          key={name}
          name={name}
          offer={offers.get(name)}
          unoffered={t('controls.addons.withdrawn')}
          chosen={chosen}
          onChange={setChosen}
        />
      ))}
    </UpdateDialog>
  );
}

/** Reads the cluster again, because a copy that was read without the right to update lacks the add-ons' values, and saving it would wipe them. */
export function AddonsDialog(props: OptionsControlProps): JSX.Element {
  const { name } = props.cluster;
  const { t } = useTranslation();
  const { value, failure } = usePolled(
    ['clusterForAddons', name],
    (api, options) => api.getCluster(name, options),
    { once: true },
  );
  return value ? (
    <AddonsForm {...props} cluster={value} />
  ) : (
    <PendingDialog
      title={t('controls.addons.title', { name })}
      failure={failure}
      onClose={props.onClose}
    />
  );
}
