/** The sandbox runs and bundles some of its own source files. */
export const sourceDir: string = import.meta.dirname;
