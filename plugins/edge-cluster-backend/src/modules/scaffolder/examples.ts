import type { TemplateExample } from '@backstage/plugin-scaffolder-node';
import type { JsonObject } from '@backstage/types';
import { stringify } from 'yaml';

function example(
  verb: string,
  description: string,
  input: JsonObject,
): TemplateExample {
  const step = { id: verb, name: description, action: `edgeCluster:${verb}` };
  return { description, example: stringify({ steps: [{ ...step, input }] }) };
}

// A test runs these one after another, so they tell one story.
export const EXAMPLES: TemplateExample[] = [
  example('create', 'Create a cluster with the defaults', {
    name: 'store-042',
    owner: 'group:default/platform',
  }),
  example('create', 'Request a throwaway cluster, and do not wait for it', {
    name: 'till-tests',
    owner: 'group:default/platform',
    description: 'Tests of the till software',
    labels: { purpose: 'test' },
    distribution: 'kubernetes',
    storage: { ephemeral: true },
    ttl: '8h',
    defaultWorkers: 1,
    wait: false,
  }),
  example('create', 'Use shared nodes if the owner may, and else one worker', {
    name: 'shop-pr-42',
    owner: 'group:default/retail',
    preferShared: true,
    defaultWorkers: 1,
  }),
  example('wait', 'Wait for a cluster that an earlier step requested', {
    name: 'till-tests',
    timeout: '5m',
  }),
  example('update', 'Add a worker and a label', {
    name: 'store-042',
    workers: { count: 1 },
    labels: { region: 'north' },
  }),
  example('update', 'Remove the workers, and any volumes on them', {
    name: 'till-tests',
    workers: { count: 0 },
    acceptLoss: true,
  }),
  example('update', 'Remove the description and a label', {
    name: 'till-tests',
    description: null,
    labels: { purpose: null },
  }),
  example('update', 'Extend a life to two days from now', {
    name: 'till-tests',
    ttl: '2d',
  }),
  example('update', 'Upgrade to a version on offer', {
    name: 'store-042',
    version: 'v1.34.10+k3s1',
    timeout: '30m',
  }),
  example('update', 'Put a cluster to sleep', {
    name: 'store-042',
    sleeping: true,
  }),
  example('update', 'Wake a cluster', { name: 'store-042', sleeping: false }),
  example('apply', 'Apply a manifest that is written in the template', {
    name: 'store-042',
    content: stringify({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'till' },
      data: { currency: 'EUR' },
    }),
  }),
  example('apply', 'Apply files that an earlier step fetched', {
    name: 'store-042',
    paths: ['deploy', 'overlays/north-*.yaml'],
    namespace: 'tills',
    timeout: '5m',
  }),
  example('apply', 'Build a kustomization, and prune what it no longer has', {
    name: 'store-042',
    kustomization: 'stores/north',
    inventory: 'prices',
  }),
  example('helmInstall', 'Install a chart from a repository on offer', {
    name: 'store-042',
    release: 'greeter',
    namespace: 'tills',
    repository: 'platform',
    chart: 'hello',
    version: '1.0.0',
    values: { message: 'Welcome' },
  }),
  example('helmInstall', 'Upgrade it to the latest version, and do not wait', {
    name: 'store-042',
    release: 'greeter',
    namespace: 'tills',
    repository: 'platform',
    chart: 'hello',
    values: { message: 'Welcome' },
    wait: false,
  }),
  example('kubeconfig', 'Write a kubeconfig for later steps', {
    name: 'store-042',
  }),
  example('kubeconfig', 'Write one that can only read one namespace', {
    name: 'store-042',
    role: 'view',
    namespaces: ['tills'],
    ttl: '10m',
    path: '.kube/config',
  }),
  example('upgradeDevice', "Upgrade a device to its cluster's version", {
    name: 'store-042',
    node: 'till-1',
  }),
  example('backup', 'Back up a cluster', { name: 'store-042' }),
  example('restore', 'Restore a cluster from the backup that a user names', {
    name: 'store-042',
    backupId: '${{ parameters.backupId }}',
  }),
  example('rotateKeys', "Rotate a cluster's keys, and cut off any devices", {
    name: 'store-042',
    acceptLoss: true,
  }),
  example('move', 'Move a cluster to another host', {
    name: 'store-042',
    host: 'north',
    timeout: '30m',
  }),
  example('delete', 'Start deleting a cluster, with no backup or wait', {
    name: 'till-tests',
    skipBackup: true,
    wait: false,
  }),
  example('delete', 'Delete a cluster', { name: 'store-042' }),
];

export function examplesOf(id: string): TemplateExample[] {
  return EXAMPLES.filter(each => each.example.includes(`action: ${id}\n`));
}
