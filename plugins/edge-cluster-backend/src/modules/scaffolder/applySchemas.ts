import {
  appliedManifestsSchema,
  manifestsRequestSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { optionalFlag, optionalText } from '../../util/optionalFields';
import { name, outputSchema, timeout, urls, wait } from './schemas';

export const applyInputSchema = z
  .strictObject({
    name,
    content: manifestsRequestSchema.shape.content,
    paths: z
      .array(z.string().min(1, 'must not be empty'))
      .optional()
      .describe(
        'Files, folders or globs in the workspace. A folder stands for all the .yaml, .yml and .json files below it, or for its kustomization if it has one.',
      ),
    kustomization: optionalText(
      'A folder in the workspace that kustomize builds. It cannot go with paths.',
    ),
    inventory: manifestsRequestSchema.shape.inventory,
    acceptLoss: optionalFlag(
      'Also prune namespaces, CRDs and volume claims, with all that they hold.',
    ),
    namespace: manifestsRequestSchema.shape.namespace,
    onlyCheck: optionalFlag(
      'Only check that the manifests can be read. The cluster need not exist yet.',
    ),
    failureNote: optionalText(
      'Markdown to add to the error if the apply fails.',
    ),
    wait: wait.describe('Whether to wait until every object is ready.'),
    timeout,
  })
  .refine(
    ({ content, paths, kustomization }) =>
      content !== undefined || paths?.length || kustomization,
    {
      path: ['content'],
      error: 'is required, unless paths or kustomization is given',
    },
  )
  .refine(({ paths, kustomization }) => !(paths?.length && kustomization), {
    path: ['kustomization'],
    error: 'cannot go with paths. Add its folder to paths instead',
  });

export const applyOutputSchema = outputSchema.extend({
  objects: appliedManifestsSchema.shape.objects
    .optional()
    .describe('What was applied, and how ready each object is.'),
  pruned: appliedManifestsSchema.shape.pruned,
  kept: appliedManifestsSchema.shape.kept,
  urls,
});

export type ApplyOutput = z.infer<typeof applyOutputSchema>;
