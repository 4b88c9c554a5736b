import { ConflictError } from '@backstage/errors';
import { z } from 'zod';
import { sleep } from '../util/timing';
import { mayBeAdmission } from './errors';
import { ignoreStatus } from './KubeApiError';
import type { KubeClient } from './KubeClient';
import {
  Kinds,
  resourcePath,
  type KubeObject,
  type ResourceType,
} from './objects';
import type { Transport } from './transport';

// Admission holds even for system:masters. So a tenant's webhook could keep its owners from getting
// a kubeconfig, or keep a revoked one alive. No webhook or policy can guard its own configuration.

/** The user that the backend impersonates to grant or revoke access. Add-ons are applied as another. */
const ACCESS_USER = 'edge-cluster:access';

const EXEMPTION = {
  name: 'edgecluster.dev/access',
  expression: `request.userInfo.username != '${ACCESS_USER}'`,
};

// An API server compiles changed policies once a second.
const RETRY_FOR_MS = 4_000;
const RETRY_EVERY_MS = 200;
const TAKES_EFFECT_MS = 1_500;
const MAX_CONDITIONS = 64;

const ruleSchema = z.looseObject({
  matchConditions: z
    .array(z.object({ name: z.string(), expression: z.string() }))
    .default([]),
});
const webhooksSchema = z.object({ webhooks: z.array(ruleSchema).default([]) });
const policySchema = z.object({ spec: ruleSchema });

type Rule = z.infer<typeof ruleSchema>;

function isExempt({ matchConditions }: Rule): boolean {
  return matchConditions.some(
    ({ expression }) => expression === EXEMPTION.expression,
  );
}

function exempted(rule: Rule): Rule {
  const others = rule.matchConditions.filter(
    ({ name }) => name !== EXEMPTION.name,
  );
  if (others.length === MAX_CONDITIONS) {
    const [first, second] = others;
    others.splice(0, 2, {
      name: first.name,
      expression: `(${first.expression}\n) && (${second.expression}\n)`,
    });
  }
  return { ...rule, matchConditions: [...others, EXEMPTION] };
}

function webhooksPatch(object: KubeObject): object | false {
  const { webhooks } = webhooksSchema.parse(object);
  return !webhooks.every(isExempt) && { webhooks: webhooks.map(exempted) };
}

function policyPatch(object: KubeObject): object | false {
  const { spec } = policySchema.parse(object);
  return !isExempt(spec) && { spec: exempted(spec) };
}

const PATCHES: Array<[ResourceType, typeof policyPatch]> = [
  [Kinds.ValidatingWebhookConfiguration, webhooksPatch],
  [Kinds.MutatingWebhookConfiguration, webhooksPatch],
  [Kinds.ValidatingAdmissionPolicy, policyPatch],
  [Kinds.MutatingAdmissionPolicy, policyPatch],
];

/** Has every webhook and admission policy pass over the access user's requests. Counts those that it has changed, and those that it could not. */
async function exemptAccessUser(
  client: KubeClient,
): Promise<{ changed: number; failed: number }> {
  const counts = { changed: 0, failed: 0 };
  for (const [type, patchOf] of PATCHES) {
    for (const object of (await ignoreStatus(404, client.list(type))) ?? []) {
      const { name, resourceVersion } = object.metadata;
      const patch = patchOf(object);
      if (patch) {
        const body = { ...patch, metadata: { resourceVersion } };
        await ignoreStatus(
          404,
          client.patch(resourcePath(type, { name }), body),
        ).then(
          () => counts.changed++,
          () => counts.failed++,
        );
      }
    }
  }
  return counts;
}

/** Keeps the access user's next writes from every webhook, or throws. The message has no names, since it may reach the status. */
export async function hideFromWebhooks(client: KubeClient): Promise<void> {
  const { changed, failed } = await exemptAccessUser(client);
  if (failed > 0) {
    throw new ConflictError(
      `Webhook configurations or admission policies that could see a new join token, and could not be changed: ${failed}. Delete those that lack the match condition ${EXEMPTION.name}`,
    );
  }
  if (changed > 0) {
    await sleep(TAKES_EFFECT_MS, client.signal);
  }
}

/** The same connection, impersonating the user that is exempt from admission. */
export function asAccessUser(transport: Transport): Transport {
  return {
    ...transport,
    async connection() {
      const { url, options } = await transport.connection();
      const headers = {
        ...options.headers,
        'Impersonate-User': ACCESS_USER,
        'Impersonate-Group': 'system:masters',
      };
      return { url, options: { ...options, headers } };
    },
  };
}

/** Runs a write of the access user. If admission stops it, `admin` adds the exemption, and it is retried. */
export async function despiteAdmission<T>(
  admin: KubeClient,
  write: () => Promise<T>,
): Promise<T> {
  for (let until = Infinity; ; await sleep(RETRY_EVERY_MS)) {
    try {
      return await write();
    } catch (error) {
      if (!mayBeAdmission(error) || Date.now() > until) {
        throw error;
      }
      // A failed patch is ignored, since another webhook may be the one that refuses the write.
      await exemptAccessUser(admin);
      until = Math.min(until, Date.now() + RETRY_FOR_MS);
    }
  }
}
