import { readFileSync, writeFileSync } from 'node:fs';
import { parse, stringify } from 'yaml';

export function editFile(path: string, edit: (text: string) => string): void {
  writeFileSync(path, edit(readFileSync(path, 'utf8')));
}

export function editJson<Content>(
  path: string,
  edit: (content: Content) => Content,
): void {
  editFile(path, text => JSON.stringify(edit(JSON.parse(text)), undefined, 2));
}

export function editYaml<Content>(
  path: string,
  edit: (content: Content) => Content,
): void {
  editFile(path, text => stringify(edit(parse(text))));
}

/** Throws if there is nothing to replace, so that a changed source cannot undo an edit unnoticed. */
export function mustReplace(
  text: string,
  pattern: string | RegExp,
  replacement: string,
): string {
  const result = text.replaceAll(pattern, () => replacement);
  if (result === text) {
    throw new Error(`There is no ${pattern} to replace.`);
  }
  return result;
}

/** From the start of `from` up to the next `to`. */
export function excerpt(text: string, from: string, to: string): string {
  const start = text.indexOf(from);
  const end = start < 0 ? -1 : text.indexOf(to, start);
  if (end < 0) {
    throw new Error(`There is no ${from} with ${to} after it.`);
  }
  return text.slice(start, end);
}
