import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { stateDir } from '@edge-cluster/dev';
import type { AccessEntry } from '@edge-cluster/backstage-plugin-edge-cluster-common';

export const HELP_DESK = 'group:default/help-desk';
export const CONTRACTOR = 'user:default/contractor';

export const ACCESS: AccessEntry[] = [
  { subject: HELP_DESK, role: 'view' },
  { subject: CONTRACTOR, role: 'edit', namespaces: ['shop'] },
];

/** No node fits its pods, so its clusters cost next to nothing. */
export const PARKED_PROFILE = { nodeSelector: { 'example.com/none': 'true' } };
export const PARKED = { profile: 'parked', storage: { ephemeral: true } };

export function configMap(name: string, namespace = 'shop'): string {
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name, namespace },
  });
}

export function readBackendLog(): string {
  return stripVTControlCharacters(
    readFileSync(join(stateDir(), 'logs', 'backend.log'), 'utf8'),
  );
}

/** The audit events of one kind about one cluster, or about none, as the default logger prints them. */
export function auditLines(
  eventId: string,
  cluster: string | undefined,
): string[] {
  return readBackendLog()
    .split('\n')
    .filter(
      line =>
        line.includes(` edge-cluster.${eventId} `) &&
        line.includes('isAuditEvent=true') &&
        /"cluster":"([^"]*)"/.exec(line)?.[1] === cluster,
    );
}
