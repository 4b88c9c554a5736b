/** One path in an image. */
export type Entry =
  /** A program from this machine, with the libraries that it loads. */
  | { program: string; capability?: string }
  /** A file or folder from this machine. */
  | { copy: string }
  | { text: string; mode?: number }
  | { link: string }
  | { folderMode: number };

export type Entries = Record<string, Entry>;

export interface ImageSpec {
  name: string;
  /** By absolute path, made in this order. */
  entries: Entries;
  /** The `config` object of an OCI image. */
  config: {
    Entrypoint?: string[];
    Cmd?: string[];
    Env?: string[];
    User?: string;
    Volumes?: Record<string, object>;
  };
}

export const defaultPath =
  '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

export function entriesIn(
  dir: string,
  names: string[],
  entryFor: (name: string) => Entry,
): Entries {
  return Object.fromEntries(
    names.map(name => [`${dir}/${name}`, entryFor(name)]),
  );
}
