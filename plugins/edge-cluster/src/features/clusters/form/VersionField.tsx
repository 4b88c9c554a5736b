import { useEffect } from 'react';
import { useOptions } from '../../../hooks/useOptions';
import { useTranslation } from '../../../translation';
import { ChoiceInput } from './ChoiceInput';
import type { FieldProps } from './FieldProps';
import { chosenDistribution, startsFromBackup } from './formValues';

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
