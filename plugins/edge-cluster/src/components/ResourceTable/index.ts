export { ResourceTable } from './ResourceTable';
export type { Column } from './types';
