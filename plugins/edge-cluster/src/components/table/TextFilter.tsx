import { useCallback, useEffect, useId, useRef, useState } from 'react';
import { useDebouncedEffect } from '../../hooks/useDebouncedEffect';
import { useLatest } from '../../hooks/useLatest';
import { Field } from '../common/Field';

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
  const { value, suggestions, type, placeholder, maxLength } = props;
  const id = useId();
  const [text, setText] = useState(value ?? '');
  const [problem, setProblem] = useState<string>();

  // A refresh of the table must not restart the wait for a pause in typing.
  const latest = useLatest(props);

  // A value from elsewhere, such as the Back button, replaces the text. The value that this field sent does not.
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
      const found = typed ? latest.current.problemWith?.(typed) : undefined;
      setProblem(found);
      if (!found && typed !== sent.current) {
        sent.current = typed;
        latest.current.onChange(typed);
      }
    }, [typed, latest]),
  );

  const list = suggestions && `${id}-suggestions`;
  return (
    <>
      <Field
        label={props.label}
        value={text}
        onChange={setText}
        problem={problem}
        input={{ type, placeholder, list, maxLength }}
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
