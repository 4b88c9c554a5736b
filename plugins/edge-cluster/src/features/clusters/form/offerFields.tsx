import {
  mayHaveWorkers,
  type Options,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useEffect } from 'react';
import { useOptions } from '../../../hooks/useOptions';
import { useTranslation } from '../../../translation';
import { ChoiceInput } from './ChoiceInput';
import type { FieldProps } from './FieldProps';
import { FormInput } from './FormInput';
import {
  chosenDistribution,
  parameter,
  startsFromBackup,
  uiOption,
} from './formValues';

/** Whether the form's owner is known to be refused worker pods on the chosen host, or else on the default host. */
function barsWorkers(
  options: Options | undefined,
  form: { owner?: unknown; host?: unknown } = {},
): boolean {
  const { owner, host: name } = form;
  const host = options?.hosts.find(offered =>
    name ? offered.name === name : offered.default,
  );
  return Boolean(
    host &&
      owner &&
      !mayHaveWorkers(host.workerPods.allowedOwners, String(owner)),
  );
}

export function HostField(field: FieldProps<string>): JSX.Element {
  const { t } = useTranslation();
  const { value: options, failure } = useOptions();
  // The form validates only the parameters that it has a key for, and the default host must be checked too.
  useEffect(() => {
    if (uiOption(field, 'checkAs') && !field.formData) {
      field.onChange(undefined);
    }
    // eslint-disable-next-line react-hooks/exhaustive-deps -- Once is enough.
  }, []);
  // A recovery goes back to the backup's host.
  const hasDefault = !startsFromBackup(field);
  const isBarred =
    (field.formData || hasDefault) &&
    barsWorkers(options, {
      owner: parameter(field, 'owner'),
      host: field.formData,
    });
  return (
    <ChoiceInput
      field={field}
      failure={failure}
      choices={options?.hosts.map(offered => ({
        value: offered.name,
        isDefault: hasDefault && offered.default,
      }))}
      note={isBarred ? t('fields.host.noWorkers') : undefined}
    />
  );
}

export function VersionField(field: FieldProps<string>): JSX.Element {
  const { formData, onChange } = field;
  const { t } = useTranslation();
  const { value: options, failure } = useOptions();
  const distribution = chosenDistribution(field, options);
  const suited = options?.versions.filter(
    offered => !distribution || offered.distribution === distribution,
  );

  const isChosen = (offered: { version: string }): boolean =>
    offered.version === formData;
  const isOfAnotherDistribution =
    options?.versions.some(isChosen) && !suited?.some(isChosen);
  useEffect(() => {
    if (isOfAnotherDistribution) {
      onChange(undefined);
    }
  }, [isOfAnotherDistribution, onChange]);

  return (
    <ChoiceInput
      field={field}
      failure={failure}
      choices={suited?.map(offered => ({
        value: offered.version,
        isDefault: offered.default,
      }))}
      emptyLabel={startsFromBackup(field) ? t('fields.fromBackup') : undefined}
    />
  );
}

export function ProfileField(field: FieldProps<string>): JSX.Element {
  const { t } = useTranslation();
  const { value: options, failure } = useOptions();
  const isFromBackup = startsFromBackup(field);
  const life = options?.profiles.find(offered =>
    field.formData
      ? offered.name === field.formData
      : offered.default && !isFromBackup,
  )?.maxLife;
  return (
    <ChoiceInput
      field={field}
      failure={failure}
      choices={options?.profiles.map(offered => ({
        value: offered.name,
        label: offered.description && `${offered.name}: ${offered.description}`,
        isDefault: offered.default,
      }))}
      emptyLabel={isFromBackup ? t('fields.fromBackup') : undefined}
      note={life && t('fields.profile.maxLife', { life })}
    />
  );
}

/** A number of workers, which says so if the owner may have none. */
export function WorkerCountField(field: FieldProps<number>): JSX.Element {
  const { t } = useTranslation();
  const isBarred =
    barsWorkers(useOptions().value, field.formContext?.formData) &&
    Boolean(field.formData);
  return (
    <FormInput
      field={field}
      isNumber
      note={isBarred ? t('fields.workers.barred') : undefined}
      isWrong={isBarred}
    />
  );
}
