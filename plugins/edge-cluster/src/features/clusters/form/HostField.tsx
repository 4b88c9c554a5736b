import { useOptions } from '../../../hooks/useOptions';
import { useTranslation } from '../../../translation';
import { barsWorkers } from './barsWorkers';
import { ChoiceInput } from './ChoiceInput';
import type { FieldProps } from './FieldProps';
import { parameter, startsFromBackup } from './formValues';

export function HostField(field: FieldProps<string>): JSX.Element {
  const { t } = useTranslation();
  const { value: options, failure } = useOptions();
  // A recovery goes back to its own host.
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
