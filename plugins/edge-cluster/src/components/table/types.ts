import type { ReactNode } from 'react';

export interface ResourceRow {
  name: string;
  namespace?: string;
  node?: string;
  createdAt: string;
}

/** `Derived` names what the server sorts by beside a row's own fields. */
export interface Column<Row, Derived extends string = never> {
  title: string;
  /** The scalar field that the server sorts this column by. Without one, it does not sort. */
  sortBy?: (keyof Row & string) | Derived;
  /** The column rises as its field falls, as an age does with a time of creation. */
  inverted?: boolean;
  /** Its text can be long, and may take several lines. */
  wraps?: boolean;
  /** It holds the row's buttons, which stay in sight at any width. */
  actions?: boolean;
  render(row: Row): ReactNode;
}
