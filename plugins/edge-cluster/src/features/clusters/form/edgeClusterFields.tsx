import type { FieldExtensionOptions } from '@backstage/plugin-scaffolder-react';
import { lazy, Suspense, type ComponentType } from 'react';
import type { FieldProps } from './FieldProps';
import { clearShownErrors } from './shownErrors';

/** Both `createScaffolderFieldExtension` and `createFormField` accept this shape. */
export type EdgeClusterField = Omit<FieldExtensionOptions, 'schema'>;

/** The legacy frontend system takes no loader for a field, so the component and the validator load themselves. */
function field(
  name: string,
  load: () => Promise<(props: never) => JSX.Element>,
  validator: keyof typeof import('./validators') = 'validateInput',
): EdgeClusterField {
  // The template's schema gives the value its type.
  const Field = lazy(async () => ({
    default: (await load()) as ComponentType<FieldProps<unknown>>,
  }));
  return {
    name,
    component: function LazyField(props): JSX.Element {
      return (
        <Suspense fallback={null}>
          <Field
            {...props}
            onChange={(...change) => {
              clearShownErrors();
              props.onChange(...change);
            }}
          />
        </Suspense>
      );
    },
    validation: (...args) =>
      import('./validators').then(m => m[validator](...args)),
  };
}

/** The form fields for templates, by their `ui:field` names. */
export const edgeClusterFields: EdgeClusterField[] = [
  field(
    'EdgeClusterName',
    () => import('./NameField').then(m => m.NameField),
    'validateName',
  ),
  field(
    'EdgeClusterPicker',
    () => import('./PickerField').then(m => m.PickerField),
    'validatePicked',
  ),
  field('EdgeClusterInput', () =>
    import('./InputField').then(m => m.InputField),
  ),
  field('EdgeClusterHost', () =>
    import('./offerFields').then(m => m.HostField),
  ),
  field('EdgeClusterVersion', () =>
    import('./offerFields').then(m => m.VersionField),
  ),
  field('EdgeClusterProfile', () =>
    import('./offerFields').then(m => m.ProfileField),
  ),
  field('EdgeClusterNodes', () =>
    import('./nodeFields').then(m => m.NodesField),
  ),
  field(
    'EdgeClusterWorkerCount',
    () => import('./nodeFields').then(m => m.WorkerCountField),
    'validateWorkerCount',
  ),
  field('EdgeClusterAddons', () =>
    import('../../deploy/AddonsField').then(m => m.AddonsField),
  ),
  field('EdgeClusterManifests', () =>
    import('../../deploy/ManifestsField').then(m => m.ManifestsField),
  ),
  field('EdgeClusterBackup', () =>
    import('../../backups/BackupField').then(m => m.BackupField),
  ),
];
