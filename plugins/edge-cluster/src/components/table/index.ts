export { FilterBar } from './FilterBar';
export { PagedTable } from './PagedTable';
export { ResourceTable } from './ResourceTable';
export { RowButton } from './RowButton';
export { RowTable } from './RowTable';
export { SearchFilter } from './SearchFilter';
export { SelectFilter } from './SelectFilter';
export { TextFilter } from './TextFilter';
export type { Column } from './types';
