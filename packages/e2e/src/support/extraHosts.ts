import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repoRoot } from '@edge-cluster/dev';
import { parseAllDocuments } from 'yaml';
import { hostKubectl, SYSTEM_NAMESPACE } from '../harness';

/** A further host is the same cluster with a system namespace of its own. */
export function newNamespaceName(): string {
  return `e2e-${randomBytes(4).toString('hex')}`;
}

export interface Account {
  namespace: string;
  token: string;
  /** Takes the verb away from every rule about the resource. */
  withhold(resource: string, verb: string): Promise<void>;
  /** Gives it just what deploy/rbac.yaml says again. */
  restore(): Promise<void>;
  remove(): Promise<void>;
}

interface RbacObject {
  rules?: Array<{ resources: string[]; verbs: string[] }>;
}

/** A service account with the rights in deploy/rbac.yaml, under names of its own. */
export async function createAccount(): Promise<Account> {
  const namespace = newNamespaceName();
  const text = readFileSync(join(repoRoot(), 'deploy/rbac.yaml'), 'utf8')
    .replaceAll(SYSTEM_NAMESPACE, namespace)
    .replaceAll('name: edge-cluster\n', `name: ${namespace}\n`);
  const objects = (): RbacObject[] =>
    parseAllDocuments(text).map(document => document.toJS());
  const apply = async (items: RbacObject[]): Promise<void> => {
    await hostKubectl(['apply', '--filename=-'], {
      input: { apiVersion: 'v1', kind: 'List', items },
    });
  };
  await apply(objects());
  return {
    namespace,
    token: await hostKubectl([
      'create',
      'token',
      namespace,
      `--namespace=${namespace}`,
    ]),
    restore: () => apply(objects()),
    withhold: (resource, verb) => {
      const items = objects();
      for (const rule of items
        .flatMap(item => item.rules ?? [])
        .filter(({ resources }) => resources.includes(resource))) {
        rule.verbs = rule.verbs.filter(other => other !== verb);
      }
      return apply(items);
    },
    remove: async () => {
      await hostKubectl(['delete', '--filename=-', '--wait=false'], {
        input: text,
      });
    },
  };
}

export async function deleteNamespace(name: string): Promise<void> {
  await hostKubectl([
    'delete',
    'namespace',
    name,
    '--wait=false',
    '--ignore-not-found',
  ]);
}
