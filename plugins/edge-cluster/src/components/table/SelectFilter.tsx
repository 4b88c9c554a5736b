import TextField from '@material-ui/core/TextField';
import { useId } from 'react';

export function SelectFilter<Choice extends string>(props: {
  label: string;
  /** What to call no choice. */
  any: string;
  choices: readonly Choice[];
  value?: Choice;
  onChange(value?: Choice): void;
}): JSX.Element {
  const { choices, value, onChange } = props;
  return (
    <TextField
      id={useId()}
      select
      SelectProps={{ native: true }}
      InputLabelProps={{ shrink: true }}
      variant="outlined"
      size="small"
      label={props.label}
      value={value ?? ''}
      onChange={({ target }) =>
        onChange(choices.find(choice => choice === target.value))
      }
    >
      <option value="">{props.any}</option>
      {choices.map(choice => (
        <option key={choice}>{choice}</option>
      ))}
    </TextField>
  );
}
