import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repoRoot } from '@edge-cluster/dev';
import { parseAllDocuments } from 'yaml';
import { hostKubectl, DEFAULT_SYSTEM_NAMESPACE } from '../harness';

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

interface Rule {
  resources: string[];
  verbs: string[];
  resourceNames?: string[];
}

interface DeployedObject {
  kind: string;
  metadata: { name: string };
  rules?: Rule[];
  spec?: {
    matchConstraints?: { resourceRules: Array<Pick<Rule, 'resources'>> };
  };
}

/** The backend's account, its rights and the policy that confines it. With a name, all of them take that, and the syncers' objects are left out. */
export function deployedObjects(name?: string): DeployedObject[] {
  return ['rbac.yaml', 'admission-policy.yaml']
    .map(file => readFileSync(join(repoRoot(), 'deploy', file), 'utf8'))
    .map(text =>
      name
        ? text
            .replaceAll(DEFAULT_SYSTEM_NAMESPACE, name)
            .replaceAll(/(?<=[nN]ame: |:)edge-cluster(?=['\n])/g, name)
        : text,
    )
    .flatMap(text => parseAllDocuments(text))
    .map((document): DeployedObject => document.toJS())
    .filter(({ metadata }) => !metadata.name.endsWith('deletion-protection'))
    .filter(({ metadata }) => !name || !metadata.name.includes('syncer'));
}

/** A service account as deploy/ describes it, under names of its own. */
export async function createAccount(): Promise<Account> {
  const namespace = newNamespaceName();
  const objects = (): DeployedObject[] => deployedObjects(namespace);
  const apply = async (items: DeployedObject[]): Promise<void> => {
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
        input: { apiVersion: 'v1', kind: 'List', items: objects() },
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
