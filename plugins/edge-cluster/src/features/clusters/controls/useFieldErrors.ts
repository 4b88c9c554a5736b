import {
  fieldErrorsOf,
  type FieldError,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { asSentence } from '../form/formValues';

export interface FieldErrors {
  /** The error at this path of the request, or below it. */
  at(path: string): string | undefined;
  /** Keeps a refusal that the dialog's fields can show, and throws any other error. */
  claim(error: unknown): void;
}

/** The backend's errors for these paths of `request`. They last until the request changes. */
export function useFieldErrors(request: object, paths: string[]): FieldErrors {
  const [refused, setRefused] = useState({
    sent: '',
    errors: [] as FieldError[],
  });
  const sent = JSON.stringify(request);
  return {
    at(path) {
      const found = refused.errors.find(one => one.path.startsWith(path));
      return found && refused.sent === sent
        ? asSentence(found.message)
        : undefined;
    },
    claim(error) {
      const errors = fieldErrorsOf(error);
      if (!errors.some(one => paths.some(path => one.path.startsWith(path)))) {
        throw error;
      }
      setRefused({ sent, errors });
    },
  };
}
