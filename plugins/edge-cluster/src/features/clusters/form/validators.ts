import type { ApiHolder } from '@backstage/core-plugin-api';
import { translationApiRef } from '@backstage/core-plugin-api/alpha';
import type { CustomFieldValidator } from '@backstage/plugin-scaffolder-react';
import {
  dnsLabelSchema,
  fieldErrorsOf,
  type FieldError,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import { toFailure } from '../../../api/Failure';
import { fieldsMessages } from '../../../messages/fields';
import { edgeClusterTranslationRef } from '../../../translation';
import { valueAt, withValueAt } from '../../deploy/addonValues';
import { checkName, isTaken, nameCheckOf } from './checkName';
import { CHECK_TIMEOUT_MS, dryRun, dryRunCreate } from './dryRun';
import {
  asSentence,
  type Form,
  prefersShared,
  uiGroup,
  uiOption,
} from './formValues';
import { allowedNodes } from './nodeFields';
import { shownErrors } from './shownErrors';

// A validator holds the form back only for what the backend refuses. If a check fails, the task has the last word.
type Validator = CustomFieldValidator<unknown>;
const REFUSALS = ['invalid', 'forbidden', 'conflict'];

function say(
  apis: ApiHolder,
  key:
    | `name.${'takenByCluster' | 'takenInCatalog'}`
    | `refused.${keyof typeof fieldsMessages.fields.refused}`
    | `${'workers' | 'nodes'}.barred`,
): string {
  const translation = apis
    .get(translationApiRef)
    ?.getTranslation(edgeClusterTranslationRef);
  return translation?.ready
    ? translation.t(`fields.${key}`)
    : String(valueAt(fieldsMessages.fields, key.split('.')));
}

/** The errors of a refused create, in the form's words. A refusal that names no field, such as a full host, belongs to the host. */
function errorsOf(error: unknown, apis: ApiHolder): FieldError[] {
  const { kind, message: whole } = toFailure(error);
  const errors = fieldErrorsOf(error);
  if (errors.length === 0) {
    return REFUSALS.includes(kind) ? [{ path: 'host', message: whole }] : [];
  }
  return errors.map(({ path, message }) => {
    if (kind === 'forbidden' && path.startsWith('workers')) {
      const field = path === 'workers.shared' ? 'nodes' : 'workers';
      return { path, message: say(apis, `${field}.barred`) };
    }
    const isStranger = path === 'owner' && /only .* may/.test(message);
    return {
      path,
      message: isStranger ? say(apis, 'refused.owner') : asSentence(message),
    };
  });
}

/** True too if that cannot be found out. */
async function mayShare(apis: ApiHolder, form: Form): Promise<boolean> {
  const options = await apis
    .get(edgeClusterApiRef)
    ?.getOptions({ signal: AbortSignal.timeout(CHECK_TIMEOUT_MS) })
    .catch(() => undefined);
  return allowedNodes(options, form)?.shared ?? true;
}

/** Checks a value as the part of a create request that `ui:options.checkAs` names. */
function validateAs(defaultPath?: string): Validator {
  return async (value, validation, context) => {
    const { apiHolder, formData } = context;
    const own = uiOption(context, 'checkAs') ?? defaultPath;
    if (!own) {
      return;
    }
    // With `preferShared`, an empty count means shared nodes, or else one worker.
    const isOpen = prefersShared(context) && formData.workerCount === undefined;
    const isShared =
      isOpen && (await mayShare(apiHolder, { formContext: { formData } }));
    const count = isOpen && !isShared ? 1 : formData.workerCount;
    const parameters = {
      distribution: uiOption(context, 'distribution'),
      ...(isShared
        ? { workers: { shared: true } }
        : { workers: { count }, ...uiGroup(context, 'checkWith') }),
      ...formData,
    };
    const error = await dryRunCreate(
      apiHolder,
      formData,
      withValueAt(
        parameters,
        own.split('.'),
        own === 'workers.count' ? value ?? count : value,
      ) ?? {},
    );
    let tree: unknown;
    for (const { path, message } of errorsOf(error, apiHolder)) {
      if (`${path}.`.startsWith(`${own}.`)) {
        // The add-ons field has no field for each entry.
        const below = own === 'addons' ? '' : path.slice(own.length + 1);
        // A label's key may hold dots.
        const keys = own === 'labels' ? [below] : below.split('.');
        tree = withValueAt(
          tree,
          [...keys.filter(Boolean), '__errors'],
          shownErrors(message),
        );
      }
    }
    // The form looks for nested errors only below a field that has no list of its own.
    delete validation.__errors;
    Object.assign(validation, tree);
  };
}

export const validateInput = validateAs();
export const validateWorkerCount = validateAs('workers.count');

/** Refuses a name that is taken. The template's schema checks the name's syntax. */
export const validateName: Validator = async (value, validation, context) => {
  const { apiHolder, formData } = context;
  const name = dnsLabelSchema.safeParse(value).data;
  const verdict =
    name &&
    (await checkName(apiHolder, name, nameCheckOf(context, formData.owner)));
  if (isTaken(verdict)) {
    validation.__errors = shownErrors(say(apiHolder, `name.${verdict}`));
  }
};

/** Tries the delete or the restore that `ui:options.action` names. */
export const validatePicked: Validator = async (value, validation, context) => {
  const { apiHolder, formData } = context;
  const [name, action] = [String(value), uiOption(context, 'action')];
  const error = await dryRun(apiHolder, (api, options) => {
    if (action === 'restore') {
      return api.restoreCluster(
        name,
        { backupId: String(formData.backupId) },
        options,
      );
    }
    return action === 'delete'
      ? api.deleteCluster(name, options)
      : api.getCluster(name, options);
  });
  const { kind, message, losses } = toFailure(error);
  // A restore brings a deleted cluster back.
  if (kind === 'gone' && action !== 'restore') {
    validation.__errors = shownErrors(say(apiHolder, 'refused.missing'));
  } else if (REFUSALS.includes(kind) && !losses) {
    validation.__errors = shownErrors(
      message.includes('deletionProtection')
        ? say(apiHolder, 'refused.protected')
        : message,
    );
  }
};
