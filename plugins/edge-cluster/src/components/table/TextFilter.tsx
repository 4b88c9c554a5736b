import TextField from '@material-ui/core/TextField';
import { useCallback, useEffect, useId, useRef, useState } from 'react';
import { useDebouncedEffect } from '../../hooks/useDebouncedEffect';

export interface TextFilterProps {
  label: string;
  value?: string;
  /** Called once typing pauses, with undefined for a blank field. */
  onChange(value?: string): void;
  /** Why a text cannot be used, if it cannot. */
  problemWith?(text: string): string | undefined;
  placeholder?: string;
  suggestions?: string[];
  type?: 'search';
  maxLength?: number;
}

export function TextFilter(props: TextFilterProps): JSX.Element {
  const { value, suggestions, maxLength } = props;
  const id = useId();
  const [text, setText] = useState(value ?? '');
  const [problem, setProblem] = useState<string>();

  // No refresh of the table may restart the wait for a pause.
  const latest = useRef(props);
  useEffect(() => {
    latest.current = props;
  });

  // A value from elsewhere, such as the Back button, replaces the text. The echo of our own does not.
  const sent = useRef(value);
  useEffect(() => {
    if (value !== sent.current) {
      sent.current = value;
      setText(value ?? '');
    }
  }, [value]);

  const typed = text.trim() || undefined;
  useDebouncedEffect(
    useCallback(() => {
      const found = typed && latest.current.problemWith?.(typed);
      setProblem(found);
      if (!found && typed !== sent.current) {
        sent.current = typed;
        latest.current.onChange(typed);
      }
    }, [typed]),
  );

  const list = suggestions && `${id}-suggestions`;
  return (
    <>
      <TextField
        id={id}
        type={props.type}
        variant="outlined"
        size="small"
        label={props.label}
        placeholder={props.placeholder}
        value={text}
        onChange={event => setText(event.target.value)}
        error={Boolean(problem)}
        helperText={problem}
        inputProps={{ list, maxLength, autoComplete: 'off' }}
      />
      {suggestions && (
        <datalist id={list}>
          {suggestions.map(name => (
            <option key={name} value={name} />
          ))}
        </datalist>
      )}
    </>
  );
}
