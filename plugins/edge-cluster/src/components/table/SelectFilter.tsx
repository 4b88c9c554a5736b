import { Field } from '../common/Field';

export function SelectFilter<Choice extends string>(props: {
  label: string;
  /** The label of the option that filters nothing. */
  any: string;
  choices: readonly Choice[];
  /** By default, a choice is its own label. */
  labelOf?(choice: Choice): string;
  value?: Choice;
  onChange(value?: Choice): void;
}): JSX.Element {
  const { choices, value, onChange } = props;
  return (
    <Field
      label={props.label}
      value={value ?? ''}
      onChange={picked => onChange(choices.find(choice => choice === picked))}
    >
      <option value="">{props.any}</option>
      {choices.map(choice => (
        <option key={choice} value={choice}>
          {props.labelOf?.(choice) ?? choice}
        </option>
      ))}
    </Field>
  );
}
