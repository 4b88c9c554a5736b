import { Flex } from '@backstage/ui';
import type { ReactNode } from 'react';

/** Fields side by side. */
export function FieldRow(props: { children: ReactNode }): JSX.Element {
  return <Flex align="start" gap="3" {...props} />;
}
