import ts from 'typescript';

const { factory } = ts;
const printer = ts.createPrinter({ newLine: ts.NewLineKind.LineFeed });

function parse(code: string): ts.SourceFile {
  return ts.createSourceFile('report.d.ts', code, ts.ScriptTarget.Latest, true);
}

function print(node: ts.Node, file: ts.SourceFile): string {
  return printer.printNode(ts.EmitHint.Unspecified, node, file);
}

/** The compiler orders both by when it first met a type, which any other file can change. */
function sortPropertiesAndUnions(code: string): string {
  const file = parse(code);
  const sorted = <Node extends ts.Node>(nodes: readonly Node[]): Node[] =>
    nodes
      .map(node => ({ node, text: print(node, file) }))
      .sort((a, b) => Number(a.text > b.text) - Number(a.text < b.text))
      .map(({ node }) => node);
  const visit = (original: ts.Node): ts.Node => {
    const node = ts.visitEachChild(original, visit, undefined);
    if (ts.isUnionTypeNode(node)) {
      return factory.createUnionTypeNode(sorted(node.types));
    }
    // Properties only: the order of overloads has a meaning.
    return ts.isTypeLiteralNode(node) &&
      node.members.every(ts.isPropertySignature)
      ? factory.createTypeLiteralNode(sorted(node.members))
      : node;
  };
  return printer.printFile(ts.visitEachChild(file, visit, undefined));
}

/** An exported schema is otherwise written out again in each schema that holds it. */
function nameRepeatedSchemas(code: string): string {
  const file = parse(code);
  const names = new Map(
    file.statements
      .filter(ts.isVariableStatement)
      .flatMap(({ declarationList }) => [...declarationList.declarations])
      .map(({ name, type }) => [type && print(type, file), name.getText()]),
  );
  const visit = (node: ts.Node): ts.Node => {
    const isNestedSchema =
      ts.isTypeReferenceNode(node) &&
      node.typeName.getText() === 'z.ZodObject' &&
      !ts.isVariableDeclaration(node.parent);
    const name = isNestedSchema && names.get(print(node, file));
    return name
      ? factory.createTypeQueryNode(factory.createIdentifier(name))
      : ts.visitEachChild(node, visit, undefined);
  };
  return printer.printFile(ts.visitEachChild(file, visit, undefined));
}

function shortenEnums(code: string): string {
  return code.replace(
    /z\.ZodEnum<\{([^{}]*)\}>/g,
    (_, members: string) =>
      `z.ZodEnum<${members.match(/"[^"]*"(?=;)/g)?.join(' | ')}>`,
  );
}

/** A message's key and placeholders are a promise to translators. Its wording is not. */
function dropWording(code: string): string {
  return code.replace(/TranslationRef<.*?^\}>/gms, messages =>
    messages.replace(/readonly (\S+): (".*");/g, (_, key, text: string) => {
      const placeholders = [...new Set(text.match(/\{\{.*?\}\}/g))].sort();
      return `${key}: "${placeholders.join(' ')}";`;
    }),
  );
}

/** Makes API Extractor's report short, and the same for the same exports. */
export function tidyApiReport(report: string): string {
  return report.replace(/(?<=^```ts\n).*(?=^```$)/ms, code =>
    [sortPropertiesAndUnions, nameRepeatedSchemas, shortenEnums, dropWording]
      .reduce((text, step) => step(text), code)
      .replace(/^(?=\/\/ @)/gm, '\n'),
  );
}
