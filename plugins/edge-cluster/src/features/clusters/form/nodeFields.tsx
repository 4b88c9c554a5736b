import {
  mayAskForSharedNodes,
  mayHaveWorkers,
  type Options,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useOptions } from '../../../hooks/useOptions';
import { useTranslation } from '../../../translation';
import { isGroup } from '../../deploy/addonValues';
import type { FieldProps } from './FieldProps';
import { FormInput } from './FormInput';
import { type Form, prefersShared, startsFromBackup } from './formValues';
import { useValidatedWhenEmpty } from './useValidatedWhenEmpty';

/** What the form's owner may have on the chosen host, or else on the one that a create would take. Undefined until both are known. */
export function allowedNodes(
  options: Options | undefined,
  { formContext }: Form,
): { workers: boolean; shared: boolean } | undefined {
  const { owner, host: name } = formContext?.formData ?? {};
  const host = options?.hosts.find(offered =>
    name ? offered.name === name : offered.default,
  );
  return host && owner
    ? {
        workers: mayHaveWorkers(host.workerPods.allowedOwners, String(owner)),
        shared: mayAskForSharedNodes(options?.hosts ?? [], {
          owner: String(owner),
          host: name ? host.name : undefined,
        }),
      }
    : undefined;
}

/** Whether the form asks for what rules out shared nodes, as the create action judges that. */
function needsOwnNodes(
  options: Options | undefined,
  { formContext }: Form,
): boolean {
  const { workers, addons } = formContext?.formData ?? {};
  const { count, autoscale } = isGroup(workers) ? workers : {};
  const chosen = (Array.isArray(addons) ? addons : []).map(({ name }) => name);
  return Boolean(
    count !== undefined ||
      Object.values(autoscale ?? {}).some(bound => bound !== undefined) ||
      options?.addons.some(
        addon => addon.needsOwnNodes && chosen.includes(addon.name),
      ),
  );
}

/** Chooses `workers.shared`, and says what an empty field comes to with the create action's `preferShared`. */
export function NodesField(field: FieldProps<boolean>): JSX.Element {
  const { t } = useTranslation();
  const { value: options } = useOptions();
  const allowed = allowedNodes(options, field);
  const isSharedByDefault = allowed?.shared && !needsOwnNodes(options, field);
  const value = t(`fields.nodes.${isSharedByDefault ? 'shared' : 'own'}`);
  const usual = allowed
    ? t('fields.defaultIs', { value })
    : t('fields.default');
  const isFromBackup = startsFromBackup(field);
  const isShared = field.formData ?? (isSharedByDefault && !isFromBackup);
  const isBarred = isShared && allowed?.shared === false;
  const note = isBarred ? 'fields.nodes.barred' : 'fields.nodes.noDevices';
  return (
    <FormInput
      field={field}
      parse={text => text === 'true'}
      note={isShared ? t(note) : undefined}
      isWrong={isBarred}
      options={
        <>
          <option value="">{isFromBackup ? t('fields.default') : usual}</option>
          <option value="true">{t('fields.nodes.sharedChoice')}</option>
          <option value="false">{t('fields.nodes.ownChoice')}</option>
        </>
      }
    />
  );
}

/** A number of workers, which says so if the owner may have none. With `preferShared`, empty means shared nodes or else one worker. */
export function WorkerCountField(field: FieldProps<number>): JSX.Element {
  const { t } = useTranslation();
  const allowed = allowedNodes(useOptions().value, field);
  const isOpen = prefersShared(field) && field.formData === undefined;
  useValidatedWhenEmpty(field, prefersShared(field));
  if (isOpen && allowed?.shared) {
    return (
      <FormInput field={field} isNumber note={t('fields.workers.shared')} />
    );
  }
  const isBarred =
    allowed?.workers === false && (isOpen || Boolean(field.formData));
  return (
    <FormInput
      field={field}
      isNumber
      note={isBarred ? t('fields.workers.barred') : undefined}
      isWrong={isBarred}
    />
  );
}
