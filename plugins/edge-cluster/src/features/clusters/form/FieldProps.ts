import type { FieldExtensionComponentProps } from '@backstage/plugin-scaffolder-react';

export type FieldProps<Value> = FieldExtensionComponentProps<Value>;
