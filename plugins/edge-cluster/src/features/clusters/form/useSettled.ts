import { useCallback, useState } from 'react';
import { useDebouncedEffect } from '../../../hooks/useDebouncedEffect';

/** What `value` was when the user last paused typing. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useDebouncedEffect(useCallback(() => setSettled(value), [value]));
  return settled;
}
