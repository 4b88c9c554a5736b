import { z } from 'zod';

/** The most URLs that an answer has for one cluster. @internal */
export const MAX_URLS = 200;
/** The most URLs of one cluster that the fleet's list and the cluster's entity have. @internal */
export const MAX_LINKED_URLS = 10;

/** @internal */
export const ingressUrlSchema = z.object({
  namespace: z.string().describe("The Ingress's namespace."),
  name: z.string().describe("The Ingress's name."),
  url: z.string().describe("Where the host's gateway serves it."),
});
/** @public */
export type IngressUrl = z.infer<typeof ingressUrlSchema>;

/** @internal */
export const urlListSchema = z.object({
  items: z
    .array(ingressUrlSchema)
    .describe(`The first ${MAX_URLS}, by namespace and name.`),
});

/** @internal */
export const fleetUrlListSchema = z.object({
  items: z
    .array(ingressUrlSchema.extend({ cluster: z.string() }))
    .describe(`The first ${MAX_LINKED_URLS} of each cluster.`),
});
