import { Alert, type AlertProps } from '@backstage/ui';
import type { ReactNode } from 'react';
import type { Failure } from '../../api/Failure';
import type { Tone } from './tones';

const STATUSES: Record<Tone, AlertProps['status']> = {
  ok: 'success',
  busy: 'info',
  neutral: 'info',
  warning: 'warning',
  error: 'danger',
};

/** A message above content that stays usable. */
export function Notice(props: {
  tone: Tone;
  text: string;
  detail?: string;
  action?: ReactNode;
}): JSX.Element {
  return (
    <Alert
      icon
      mb="4"
      role={props.tone === 'error' ? 'alert' : 'status'}
      status={STATUSES[props.tone]}
      // Bold marks a headline above a detail. A whole message in bold is hard to read.
      title={
        props.detail ? (
          props.text
        ) : (
          <span style={{ fontWeight: 'normal' }}>{props.text}</span>
        )
      }
      description={props.detail}
      customActions={props.action}
      style={{ overflowWrap: 'anywhere' }}
    />
  );
}

/** Says that a request failed, with the backend's reason. Without a failure it shows nothing. */
export function FailureNotice(props: {
  of: Failure | undefined;
  text: string;
  tone?: Tone;
}): JSX.Element | null {
  const { of: failure, text, tone = 'error' } = props;
  return failure ? (
    <Notice tone={tone} text={text} detail={failure.message} />
  ) : null;
}
