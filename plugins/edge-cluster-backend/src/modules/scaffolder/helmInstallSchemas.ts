import {
  releaseNameSchema,
  releaseRequestFields,
  releaseSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { optionalText } from '../../util/optionalFields';
import { name, outputSchema, timeout, urls, wait } from './schemas';

export const helmInstallInputSchema = z.strictObject({
  name,
  release: releaseNameSchema.shape.name.describe("The release's name."),
  namespace: releaseNameSchema.shape.namespace
    .default('default')
    .describe("The release's namespace."),
  repository: releaseRequestFields.repository.describe(
    'The name or URL of one of the chart repositories on offer. Without it, the chart is in the workspace.',
  ),
  chart: releaseRequestFields.chart.describe(
    "The chart's name in that repository, or else its folder in the workspace.",
  ),
  version: releaseRequestFields.version,
  valuesFiles: releaseRequestFields.valuesFiles.describe(
    'Values files in the workspace. Later ones win, and values wins over all.',
  ),
  values: releaseRequestFields.values,
  wait: wait.describe('Whether to wait until all that it installed is ready.'),
  timeout,
});

export const helmInstallOutputSchema = outputSchema.extend({
  release: optionalText("The release's name."),
  namespace: optionalText("The release's namespace."),
  releasePhase: releaseSchema.shape.phase
    .optional()
    .describe("The release's last phase."),
  version: releaseSchema.shape.version.describe(
    "The chart's version, once it is known.",
  ),
  revision: releaseSchema.shape.revision,
  urls,
});
