import type { Failure } from '../../../api/Failure';
import { useTranslation } from '../../../translation';
import type { FieldProps } from './FieldProps';
import { FormInput } from './FormInput';

export interface Choice {
  value: string;
  label?: string;
  /** Whether the backend picks this choice for an empty field. */
  isDefault?: boolean;
}

/** A select of what the backend offers. If that cannot be loaded, the user types a value. */
export function ChoiceInput(props: {
  field: FieldProps<string>;
  /** Undefined while loading. */
  choices?: Choice[];
  failure?: Failure;
  emptyLabel?: string;
  note?: string;
}): JSX.Element {
  const { field, choices, failure, note } = props;
  const { t } = useTranslation();
  if (failure) {
    const reason = failure.message;
    return (
      <FormInput field={field} note={t('fields.unavailable', { reason })} />
    );
  }
  const value = field.formData;
  const isUnlisted = value && !choices?.some(choice => choice.value === value);
  const usual = choices?.find(choice => choice.isDefault)?.value;
  const defaultLabel = usual
    ? t('fields.defaultIs', { value: usual })
    : t('fields.default');
  return (
    <FormInput
      field={field}
      note={choices ? note : t('fields.loading')}
      isWrong={Boolean(choices && isUnlisted)}
      options={
        <>
          <option value="">{props.emptyLabel ?? defaultLabel}</option>
          {isUnlisted && (
            <option value={value}>
              {choices ? t('fields.notOnOffer', { value }) : value}
            </option>
          )}
          {choices?.map(choice => (
            <option key={choice.value} value={choice.value}>
              {choice.label || choice.value}
            </option>
          ))}
        </>
      }
    />
  );
}
