import { useOptions } from '../../../hooks/useOptions';
import { useTranslation } from '../../../translation';
import { ChoiceInput } from './ChoiceInput';
import type { FieldProps } from './FieldProps';
import { startsFromBackup } from './formValues';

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
