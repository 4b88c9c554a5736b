import { InputError } from '@backstage/errors';

// Windows PowerShell saves `kubectl get -o yaml > file` as UTF-16.
const ENCODING_BY_MARK: Partial<Record<string, string>> = {
  fffe: 'utf-16le',
  feff: 'utf-16be',
};

/** A file's text, without its byte-order mark. Bytes that do not decode are refused, never replaced. */
export function decodeText(name: string, bytes: Buffer): string {
  const encoding = ENCODING_BY_MARK[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${name} is not valid ${encoding.toUpperCase()} text`);
  }
}
