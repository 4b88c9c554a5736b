import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import TextField from '@material-ui/core/TextField';
import { useId, useState } from 'react';
import { edgeClusterTranslationRef } from '../../translation';
import { formatValue, parseValue } from './addonValues';

function kindOf(value: unknown): 'unset' | 'text' | 'number' | 'json' {
  switch (typeof value) {
    case 'undefined':
      return 'unset';
    case 'string':
      return 'text';
    case 'number':
      return 'number';
    default:
      return 'json';
  }
}

export function AddonValueInput(props: {
  path: string;
  initialValue: unknown;
  disabled: boolean;
  onChange(value: unknown): void;
}): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  // Kept as typed: formatting the value again would take away its quotes.
  const [text, setText] = useState(formatValue(props.initialValue));
  return (
    <TextField
      id={useId()}
      fullWidth
      margin="dense"
      autoComplete="off"
      label={props.path}
      value={text}
      disabled={props.disabled}
      helperText={t(`fields.addons.${kindOf(parseValue(text))}`)}
      onChange={({ target }) => {
        setText(target.value);
        props.onChange(parseValue(target.value));
      }}
    />
  );
}
