import TextField from '@material-ui/core/TextField';
import { useId, useState } from 'react';
import { useTranslation } from '../../translation';
import {
  formatValue,
  parseValue,
  readingOf,
  type ValueType,
} from './formAddonValues';

export function AddonValueInput(props: {
  path: string;
  type?: ValueType;
  initialValue: unknown;
  disabled: boolean;
  onChange(value: unknown): void;
}): JSX.Element {
  const { t } = useTranslation();
  // Kept as typed: formatting the value again would take away its quotes.
  const [text, setText] = useState(formatValue(props.initialValue, props.type));
  return (
    <TextField
      id={useId()}
      fullWidth
      margin="dense"
      autoComplete="off"
      label={props.path}
      value={text}
      disabled={props.disabled}
      helperText={t(`fields.addons.${readingOf(text, props.type)}`)}
      onChange={({ target }) => {
        setText(target.value);
        props.onChange(parseValue(target.value, props.type));
      }}
    />
  );
}
