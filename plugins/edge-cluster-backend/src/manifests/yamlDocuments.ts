import { InputError } from '@backstage/errors';
import {
  CST,
  Document,
  ErrorCode,
  Lexer,
  LineCounter,
  parseAllDocuments,
  YAMLError,
} from 'yaml';

/** Names the file and the line of an offset. */
export type Locate = (offset: number | undefined) => string;

// The parser's own messages quote the text, which may be a Secret.
const PROBLEMS: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: 'a backslash in double quotes starts no known escape',
  BAD_INDENT: 'the indentation is wrong, or a bracket is not closed',
  BAD_SCALAR_START: 'a value that starts with this character must be quoted',
  BLOCK_AS_IMPLICIT_KEY:
    'a value that holds ": " must be quoted, or the next line is indented too far',
  MISSING_CHAR: 'a quote, colon, comma or space is missing',
  MULTILINE_IMPLICIT_KEY:
    'expected "key: value", with a plain space after the colon',
  TAB_AS_INDENT: 'indent with spaces, not tabs',
};
const MOST_CHARACTERS_RESCANNED = 20_000_000;
const AMPLE_INDENT = ' '.repeat(200);

/** None of this moves a line. */
function normalize(content: string): string {
  const text = content
    .replace(/\r\n?/g, '\n')
    .replace(/(^|\n---[^\n]*\n)\uFEFF/g, '$1');
  // JSON objects may simply follow each other.
  return text.trimStart().startsWith('{')
    ? text.replace(/\}[ \t\n]{0,100}\n(?=\{)/g, '$&--- ')
    : text;
}

/** The start of the first line that goes on with a bracket or a quote, but is indented too little for strict YAML. */
function underIndentedLine(text: string): number | undefined {
  let offset = 0;
  let isPlainText = false;
  for (const token of new Lexer().lex(text)) {
    const isMark =
      token === CST.SCALAR || token === CST.DOCUMENT || token === CST.FLOW_END;
    offset += isMark ? 0 : token.length;
    const isOpenQuote =
      !isPlainText &&
      /^["']/.test(token) &&
      (token.length === 1 || !token.endsWith(token[0]));
    if (token === CST.FLOW_END || isOpenQuote) {
      const next = text.slice(offset).search(/\S/);
      const line = text.lastIndexOf('\n', offset + next) + 1;
      return next < 0 || /^(---|\.\.\.)/.test(text.slice(line, line + 3))
        ? undefined
        : line;
    }
    isPlainText = token === CST.SCALAR;
  }
  return undefined;
}

/** kubectl takes such lines, and many charts have them. */
function reindent(original: string): string {
  let text = original;
  for (
    let scanned = 0, last = -1;
    scanned < MOST_CHARACTERS_RESCANNED;
    scanned += text.length
  ) {
    const line = underIndentedLine(text);
    if (line === undefined || line <= last) {
      break;
    }
    text = text.slice(0, line) + AMPLE_INDENT + text.slice(line);
    last = line;
  }
  return text;
}

function parse(
  name: string,
  text: string,
): { documents: Document.Parsed[]; locate: Locate; problem?: YAMLError } {
  const lineCounter = new LineCounter();
  const documents = [
    ...parseAllDocuments(text, {
      schema: 'failsafe',
      uniqueKeys: false,
      prettyErrors: false,
      resolveKnownTags: false,
      logLevel: 'error',
      lineCounter,
    }),
  ];
  // kubectl needs no space between a closing quote and a comment.
  const problem = documents
    .flatMap(({ errors }) => errors)
    .find(({ message }) => !message.startsWith('Comments must be separated'));
  return {
    documents,
    problem,
    locate: offset => `${name}, line ${lineCounter.linePos(offset ?? 0).line}`,
  };
}

/** Parses a file's syntax, as leniently as kubectl does. Every scalar is still text. */
export function yamlDocuments(
  name: string,
  content: string,
): { documents: Document.Parsed[]; locate: Locate } {
  const text = normalize(content);
  const strict = parse(name, text);
  if (!strict.problem) {
    return strict;
  }
  const lenient = parse(name, reindent(text));
  if (!lenient.problem) {
    return lenient;
  }
  throw new InputError(
    `${strict.locate(strict.problem.pos[0])}: ${
      PROBLEMS[strict.problem.code] ??
      'this is not valid YAML; a value may need quotes'
    }`,
  );
}
