import { useEffect } from 'react';
import { useOptions } from '../../../hooks/useOptions';
import { useTranslation } from '../../../translation';
import { ChoiceInput } from './ChoiceInput';
import type { FieldProps } from './FieldProps';
import {
  chosenDistribution,
  parameter,
  startsFromBackup,
  uiOption,
} from './formValues';
import { allowedNodes } from './nodeFields';
import { useValidatedWhenEmpty } from './useValidatedWhenEmpty';

export function HostField(field: FieldProps<string>): JSX.Element {
  const { t } = useTranslation();
  const { value: options, failure } = useOptions();
  // The default host must be checked too.
  useValidatedWhenEmpty(field, Boolean(uiOption(field, 'checkAs')));
  // A recovery goes back to the backup's host.
  const hasDefault = !startsFromBackup(field);
  const formData = { owner: parameter(field, 'owner'), host: field.formData };
  const allowed = allowedNodes(options, { formContext: { formData } });
  const isBarred = (field.formData || hasDefault) && allowed?.workers === false;
  const note = allowed?.shared ? 'onlyShared' : 'noWorkers';
  return (
    <ChoiceInput
      field={field}
      failure={failure}
      choices={options?.hosts.map(offered => ({
        value: offered.name,
        isDefault: hasDefault && offered.default,
      }))}
      note={isBarred ? t(`fields.host.${note}`) : undefined}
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
