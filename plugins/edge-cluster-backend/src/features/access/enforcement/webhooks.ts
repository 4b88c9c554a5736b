import { z } from 'zod';
import type { KubeClient } from '../../../kube/KubeClient';
import { Kinds } from '../../../kube/objects';
import { checked, clipped, listOf } from '../../../util/untrusted';

const MAX_CHECKED = 20;

const configurationSchema = z.object({
  metadata: z.object({ name: clipped() }),
  webhooks: listOf(
    z.object({
      name: clipped(),
      failurePolicy: clipped().optional(),
      clientConfig: z.object({
        service: z
          .object({ namespace: clipped(63), name: clipped(63) })
          .optional(),
      }),
    }),
    MAX_CHECKED,
  ),
});

const sliceSchema = z.object({
  endpoints: listOf(
    z.object({
      conditions: z.object({ ready: z.boolean().optional() }).optional(),
    }),
    100,
  ),
});

/** Names a webhook that fails closed and whose Service has no ready pod, if there is one. */
export async function deadWebhook(
  client: KubeClient,
): Promise<string | undefined> {
  const lists = await Promise.all(
    [
      Kinds.ValidatingWebhookConfiguration,
      Kinds.MutatingWebhookConfiguration,
    ].map(type =>
      client.listAs(type, {}, item => {
        const { metadata, webhooks } = checked(
          configurationSchema,
          item,
          type.kind,
        );
        return webhooks.flatMap(
          ({ name, failurePolicy, clientConfig: { service } }) =>
            service && failurePolicy !== 'Ignore'
              ? [{ name, service, home: `${type.kind} ${metadata.name}` }]
              : [],
        );
      }),
    ),
  );
  for (const { name, service, home } of lists.flat().slice(0, MAX_CHECKED)) {
    const ready = await client.listAs(
      Kinds.EndpointSlice,
      {
        namespace: service.namespace,
        labelSelector: `kubernetes.io/service-name=${service.name}`,
      },
      item =>
        checked(sliceSchema, item, 'EndpointSlice').endpoints.filter(
          ({ conditions }) => conditions?.ready !== false,
        ),
    );
    if (ready.length === 0) {
      return `The webhook ${name} is down, since its Service ${service.namespace}/${service.name} has no ready pod. The cluster refuses every write that it covers. Start it, or delete the ${home}.`;
    }
  }
  return undefined;
}
