import { useEffect, useRef, type MutableRefObject } from 'react';

/** The value of the last render, for an effect that must not restart when the value changes. */
export function useLatest<Value>(value: Value): MutableRefObject<Value> {
  const latest = useRef(value);
  useEffect(() => {
    latest.current = value;
  });
  return latest;
}
