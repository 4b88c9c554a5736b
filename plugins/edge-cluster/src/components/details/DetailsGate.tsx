import { useState } from 'react';
import { Notice } from '../common/Notice';
import { ClusterGate, type ClusterGateProps } from '../states/ClusterGate';

/** Shows one object of a cluster. If the object is deleted, its last state stays on screen, so that a log can be read to its end. */
export function DetailsGate<Value extends object>(
  props: ClusterGateProps<Value> & { goneText: string },
): JSX.Element {
  const { content, goneText, children } = props;
  const [last, setLast] = useState(content.value);
  if (content.value && content.value !== last) {
    setLast(content.value);
  }
  const gone = content.failure?.kind === 'gone';
  return (
    <>
      {gone && <Notice tone="warning" text={goneText} />}
      {(!gone || last) && (
        <ClusterGate
          content={
            gone ? { ...content, value: last, failure: undefined } : content
          }
        >
          {children}
        </ClusterGate>
      )}
    </>
  );
}
