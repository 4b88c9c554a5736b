import { COMPONENT_LABEL, podName } from '../../../model/names';
import { ignoreStatus } from '../../../kube/KubeApiError';
import { Kinds, resourcePath } from '../../../kube/objects';
import { claimsOf, deletePods, podsOf } from '../../../engine/workloads/pods';
import { outputOf, StepContext } from '../../../engine/Step';

/** The source's key signed them. The controller manager fills in a Secret that has no token. */
export async function reissueLegacyTokens(context: StepContext): Promise<void> {
  const tenant = outputOf(context, 'tenant');
  const secrets = await tenant.list(Kinds.Secret, {
    fieldSelector: 'type=kubernetes.io/service-account-token',
  });
  for (const { metadata } of secrets) {
    const patching = tenant.patch(resourcePath(Kinds.Secret, metadata), {
      data: { token: null },
    });
    // One that is immutable keeps a token that no longer works here.
    await ignoreStatus(404, ignoreStatus(422, patching));
  }
}

/** A kubelet registers only as it starts, and the backup may be from before this one did. */
export async function restartUnknownWorkers(
  context: StepContext,
): Promise<void> {
  const tenant = outputOf(context, 'tenant');
  for (const [ordinal, pod] of await podsOf(context, 'worker')) {
    if (!(await tenant.get(Kinds.Node, { name: podName('worker', ordinal) }))) {
      await deletePods(context, [{ pod }]);
    }
  }
}

/** Those of the data that has been replaced, or of a restore that has failed. */
export async function removeUnusedVolumes(context: StepContext): Promise<void> {
  const { objects, plan } = context;
  const used = [...(await claimsOf(context, 'datastore')).values()].map(
    ({ metadata }) => metadata.name,
  );
  for (const { metadata } of await objects.list(
    Kinds.PersistentVolumeClaim,
    plan.namespace,
  )) {
    if (
      metadata.labels?.[COMPONENT_LABEL] === 'datastore' &&
      !used.includes(metadata.name)
    ) {
      await objects.remove(Kinds.PersistentVolumeClaim, metadata);
    }
  }
}
