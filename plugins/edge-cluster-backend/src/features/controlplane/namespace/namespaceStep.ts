import type { V1Secret } from '@kubernetes/client-node';
import { clusterNamespaceManifest } from '../../../distributions/common/namespace';
import {
  hostMetadata,
  pullSecretName,
} from '../../../distributions/common/statefulSet';
import { belongsTo } from '../../../engine/clusterNamespace';
import { stalled } from '../../../engine/results';
import { Kinds, Manifest, manifest, Stored } from '../../../kube/objects';
import { secretManifest } from '../../../kube/secrets';
import {
  APPLIED_CONFIG_SECRET,
  LAYOUT_ANNOTATION,
  LAYOUT_VERSION,
  OWNER_NAME_ANNOTATION,
  OWNER_UID_ANNOTATION,
  ROTATED_LAYOUT_VERSION,
} from '../../../model/names';
import { configFiles } from '../../../model/AppliedConfig';
import { whyUnusable } from './whyUnusable';
import { ensureIsolation, quotaSizingOf } from './isolation';
import { Step, StepContext, StepResult } from '../../../engine/Step';

const PULL_SECRET_RECHECK_MS = 10_000;

function namespaceManifest(
  { cluster, plan }: StepContext,
  hasWorkers: boolean,
): Manifest {
  return clusterNamespaceManifest(plan.namespace, hasWorkers, {
    [OWNER_UID_ANNOTATION]: cluster.metadata.uid,
    [OWNER_NAME_ANNOTATION]: plan.name,
    [LAYOUT_ANNOTATION]: cluster.status?.keysRotatedAt
      ? ROTATED_LAYOUT_VERSION
      : LAYOUT_VERSION,
  });
}

/** A pod can use only the Secrets of its own namespace. */
async function copyPullSecrets({
  plan,
  objects,
}: StepContext): Promise<StepResult | undefined> {
  const { namespace } = plan.host;
  for (const name of plan.profile.imagePullSecrets) {
    const source = await objects.client.get<Stored<V1Secret>>(Kinds.Secret, {
      name,
      namespace,
    });
    if (!source) {
      const message = `The profile's image pull Secret "${name}" is not in the host's namespace ${namespace}.`;
      return {
        ...stalled('PullSecretMissing', message),
        recheckInMs: PULL_SECRET_RECHECK_MS,
      };
    }
    await objects.ensure(
      manifest(Kinds.Secret, hostMetadata(plan, pullSecretName(name)), {
        type: source.type,
        data: source.data,
      }),
    );
  }
  return undefined;
}

/** Makes the cluster's namespace on the host, with its quota, its network policies and its copy of the config. */
export const namespaceStep: Step = {
  condition: 'NamespaceReady',
  needs: ['BackupOpened'],
  async run(context) {
    const { cluster, plan, objects } = context;
    const existing = await objects.find(Kinds.Namespace, {
      name: plan.namespace,
    });
    const refusal =
      existing && whyUnusable(existing, belongsTo(existing, cluster));
    if (refusal) {
      return refusal;
    }
    const sizing = await quotaSizingOf(context);
    await objects.ensure(namespaceManifest(context, sizing.workers > 0));
    const isolation = await ensureIsolation(context, sizing);
    await objects.ensure(
      secretManifest(
        hostMetadata(plan, APPLIED_CONFIG_SECRET),
        configFiles(context.config, context.previousConfig),
      ),
    );
    return (await copyPullSecrets(context)) ?? isolation;
  },
};
