import { useEffect } from 'react';
import type { FieldProps } from './FieldProps';

/** Gives an untouched field its key, because the form validates only the parameters that it has a key for. */
export function useValidatedWhenEmpty<Value>(
  field: FieldProps<Value>,
  isWanted: boolean,
): void {
  useEffect(() => {
    if (isWanted && field.formData === undefined) {
      field.onChange(undefined);
    }
    // eslint-disable-next-line react-hooks/exhaustive-deps -- Once is enough.
  }, []);
}
