export { NamespacedTable } from './NamespacedTable';
export { Pager } from './Pager';
export { ResourceTable } from './ResourceTable';
export { RowTable } from './RowTable';
export type { Column } from './types';
