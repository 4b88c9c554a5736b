import type { FieldExtensionOptions } from '@backstage/plugin-scaffolder-react';
import { lazy, Suspense } from 'react';
import type { ChosenAddon } from '../../deploy/AddonChoice';
import type { FieldProps } from './FieldProps';

/** Both `createScaffolderFieldExtension` and `createFormField` take one as it is. */
export type EdgeClusterField = Omit<FieldExtensionOptions, 'schema'>;

/** The legacy system takes no loader for a field, so the component loads itself. */
function lazyField<Value>(
  load: () => Promise<(props: FieldProps<Value>) => JSX.Element>,
): EdgeClusterField['component'] {
  const Field = lazy(async () => ({ default: await load() }));
  return function LazyField(props): JSX.Element {
    // The template's schema gives the value its type.
    return (
      <Suspense fallback={null}>
        <Field {...(props as FieldProps<Value>)} />
      </Suspense>
    );
  };
}

/** The form fields for templates, each by what `ui:field` calls it. */
export const edgeClusterFields: EdgeClusterField[] = [
  {
    name: 'EdgeClusterName',
    component: lazyField<string>(() =>
      import('./NameField').then(m => m.NameField),
    ),
    validation: (...args) =>
      import('./validateName').then(m => m.validateName(...args)),
  },
  {
    name: 'EdgeClusterHost',
    component: lazyField<string>(() =>
      import('./HostField').then(m => m.HostField),
    ),
  },
  {
    name: 'EdgeClusterVersion',
    component: lazyField<string>(() =>
      import('./VersionField').then(m => m.VersionField),
    ),
  },
  {
    name: 'EdgeClusterProfile',
    component: lazyField<string>(() =>
      import('./ProfileField').then(m => m.ProfileField),
    ),
  },
  {
    name: 'EdgeClusterAddons',
    component: lazyField<ChosenAddon[]>(() =>
      import('../../deploy/AddonsField').then(m => m.AddonsField),
    ),
  },
  {
    name: 'EdgeClusterBackup',
    component: lazyField<string>(() =>
      import('../../backups/BackupField').then(m => m.BackupField),
    ),
  },
  {
    name: 'EdgeClusterWorkerCount',
    component: lazyField<number>(() =>
      import('./WorkerCountField').then(m => m.WorkerCountField),
    ),
    validation: (...args) =>
      import('./validateWorkerCount').then(m => m.validateWorkerCount(...args)),
  },
  {
    name: 'EdgeClusterManifests',
    component: lazyField<number>(() =>
      import('../../deploy/ManifestsField').then(m => m.ManifestsField),
    ),
  },
];
