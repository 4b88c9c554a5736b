import { hash } from 'node:crypto';

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** JSON with sorted keys, so that equal values give equal text. */
function canonicalJson(value: unknown): string {
  return JSON.stringify(value ?? null, (_key, part: unknown) =>
    isRecord(part)
      ? Object.fromEntries(
          Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)),
        )
      : part,
  );
}

export function sameJson(a: unknown, b: unknown): boolean {
  return canonicalJson(a) === canonicalJson(b);
}

/** A short digest of a JSON value. */
export function hashOf(value: unknown): string {
  return hash('sha256', canonicalJson(value)).slice(0, 20);
}

/** Applies a JSON merge patch (RFC 7386) to a copy of `target`. */
export function mergePatch(target: unknown, patch: unknown): unknown {
  if (!isRecord(patch)) {
    return patch;
  }
  const merged = new Map(Object.entries(isRecord(target) ? target : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) {
      merged.delete(key);
    } else {
      merged.set(key, mergePatch(merged.get(key), value));
    }
  }
  return Object.fromEntries(merged);
}

export function mapValues<From, To>(
  record: Record<string, From>,
  map: (value: From) => To,
): Record<string, To> {
  return Object.fromEntries(
    Object.entries(record).map(([key, value]) => [key, map(value)]),
  );
}

/** Undefined for what is not JSON. The parser's own error would quote the text, which may be a Secret. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;
// With the bit 0x20 set, square brackets are braces.
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

/** Where the string that opens at `start` closes, or the end of the text. */
function endOfString(text: string, start: number): number {
  for (let end = start; ; ) {
    end = text.indexOf('"', end + 1);
    if (end < 0) {
      return text.length;
    }
    let backslashes = 0;
    while (text.charCodeAt(end - backslashes - 1) === BACKSLASH) {
      backslashes++;
    }
    if (backslashes % 2 === 0) {
      return end;
    }
  }
}

/** Measures JSON text without parsing it. `values` counts keys too, and may be a little high. */
export function measureJson(text: string): { depth: number; values: number } {
  let [level, depth, values] = [0, 0, 1];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      at = endOfString(text, at);
    } else if (code === COMMA || code === COLON) {
      values++;
    } else if ((code | 0x20) === OPEN_BRACE) {
      values++;
      depth = Math.max(depth, ++level);
    } else if ((code | 0x20) === CLOSE_BRACE) {
      level--;
    }
  }
  return { depth, values };
}

/** Whether JSON text has more than `depth` objects or arrays inside each other. `[[]]` has two. */
export function nestsDeeperThan(text: string, depth: number): boolean {
  return measureJson(text).depth > depth;
}

/** About how many bytes of memory a parsed value takes. */
export function estimateBytes(value: unknown): number {
  if (typeof value === 'string') {
    return 24 + value.length;
  }
  if (typeof value !== 'object' || value === null) {
    return 8;
  }
  if (Array.isArray(value)) {
    return value.reduce<number>((sum, item) => sum + estimateBytes(item), 32);
  }
  return Object.entries(value).reduce(
    (sum, [key, item]) => sum + 8 + key.length + estimateBytes(item),
    56,
  );
}

/** What a dotted path such as `service.type` leads to, if anything. */
export function valueAt(root: unknown, path: string): unknown {
  return path
    .split('.')
    .reduce(
      (value, key) =>
        isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined,
      root,
    );
}
