import { useState } from 'react';
import { usePolled } from '../../hooks/usePolled';
import { useTranslation } from '../../translation';
import { AddonFields } from './AddonFields';
import { editedValues, type ValueEdits } from './addonValues';
import { UpdateDialog } from '../clusters/controls/UpdateDialog';
import { PendingDialog } from '../clusters/controls/PendingDialog';
import type { OptionsControlProps } from '../clusters/controls/types';

function AddonsForm(props: OptionsControlProps): JSX.Element {
  const { cluster, options } = props;
  const { t } = useTranslation();
  const stored = new Map(cluster.addons?.map(one => [one.name, one.values]));
  const offers = new Map(
    options.addons
      .filter(one => one.distributions.includes(cluster.distribution))
      .map(one => [one.name, one]),
  );
  const names = [...new Set([...offers.keys(), ...stored.keys()])];
  const [chosen, setChosen] = useState([...stored.keys()]);
  const [edits, setEdits] = useState(new Map<string, ValueEdits>());

  const addons = chosen.map(name => {
    const offer = offers.get(name);
    const values = offer
      ? editedValues(stored.get(name), offer, edits.get(name))
      : stored.get(name);
    return { name, values };
  });
  const removed = [...stored.keys()].filter(name => !chosen.includes(name));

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
        <AddonFields
          key={name}
          name={name}
          offer={offers.get(name)}
          stored={stored.get(name)}
          chosen={chosen.includes(name)}
          edits={edits.get(name)}
          onChoose={ticked =>
            setChosen(
              ticked ? [...chosen, name] : chosen.filter(one => one !== name),
            )
          }
          onEdit={own => setEdits(new Map(edits).set(name, own))}
        />
      ))}
    </UpdateDialog>
  );
}

/**
 * Reads the cluster afresh. The copy on screen lacks the add-ons' values if it was
 * read before the user might change it, and to save that would wipe them.
 */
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
