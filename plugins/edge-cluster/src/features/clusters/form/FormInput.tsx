import TextField, { type TextFieldProps } from '@material-ui/core/TextField';
import type { ReactNode } from 'react';
import type { FieldProps } from './FieldProps';

/** A text input or a select, bound to a field of the form. The form shows the field's errors below it. */
export function FormInput<Value extends string | number | boolean>(props: {
  field: FieldProps<Value>;
  /** Only for a field whose value is a number. */
  isNumber?: boolean;
  /** Only for a field whose value is neither text nor a number. */
  parse?(text: string): Value;
  /** A remark on the present value. It is left out while the form shows it as an error. */
  note?: string;
  isWrong?: boolean;
  /** Options, which make the input a select. */
  options?: ReactNode;
  /** The id of a datalist with suggestions. */
  list?: string;
}): JSX.Element {
  const { field, isNumber, note, isWrong, options } = props;
  const { schema, uiSchema, idSchema } = field;
  const parse = (text: string): Value =>
    props.parse?.(text) ?? ((isNumber ? Number(text) : text) as Value);
  const asSelect: TextFieldProps = {
    select: true,
    SelectProps: { native: true },
    InputLabelProps: { shrink: true },
    children: options,
  };
  return (
    <TextField
      {...(options ? asSelect : { autoComplete: 'off' })}
      id={idSchema.$id}
      type={isNumber ? 'number' : undefined}
      label={uiSchema['ui:title'] ?? schema.title ?? field.name}
      value={field.formData ?? ''}
      onChange={({ target: { value } }) =>
        field.onChange(value ? parse(value) : undefined)
      }
      inputProps={{ list: props.list }}
      required={field.required}
      disabled={field.disabled || field.readonly}
      // eslint-disable-next-line jsx-a11y/no-autofocus -- The template asks for it.
      autoFocus={field.autofocus}
      error={isWrong || field.rawErrors.length > 0}
      helperText={
        <>
          {uiSchema['ui:description'] ?? schema.description}{' '}
          <span aria-live="polite">
            {!field.rawErrors.includes(String(note)) && note}
          </span>
        </>
      }
    />
  );
}
