import { useOptions } from '../../../hooks/useOptions';
import { useTranslation } from '../../../translation';
import { barsWorkers } from './barsWorkers';
import type { FieldProps } from './FieldProps';
import { FormInput } from './FormInput';

/** A number of workers, which says so if the owner may have none. */
export function WorkerCountField(field: FieldProps<number>): JSX.Element {
  const { t } = useTranslation();
  const isBarred =
    barsWorkers(useOptions().value, field.formContext?.formData) &&
    Boolean(field.formData);
  const note = t('fields.workers.barred');
  // After Next, the form itself says so.
  const isSaid = field.rawErrors.includes(note);
  return (
    <FormInput
      field={field}
      isNumber
      note={isBarred && !isSaid ? note : undefined}
      isWrong={isBarred}
    />
  );
}
