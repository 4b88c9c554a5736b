import { SHARED_NODE } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { ENROLMENT } from '../../../distributions/enrolment';
import { nodePassword } from '../../../distributions/k3s/k3sState';
import { COMPONENT_LABEL, podName } from '../../../model/names';
import { ignoreStatus } from '../../../kube/KubeApiError';
import { Kinds, manifest, resourcePath } from '../../../kube/objects';
import {
  volumeClaimsOf,
  deletePods,
  podsOf,
} from '../../../engine/workloads/pods';
import { outputOf, StepContext } from '../../../engine/Step';

/** Empties a clone's token Secrets, which the source's key has signed. The controller manager then fills them in again. */
export async function reissueLegacyTokens(context: StepContext): Promise<void> {
  const tenant = outputOf(context, 'tenant');
  const secrets = await tenant.list(Kinds.Secret, {
    fieldSelector: 'type=kubernetes.io/service-account-token',
  });
  for (const { metadata } of secrets) {
    const patching = tenant.patch(resourcePath(Kinds.Secret, metadata), {
      data: { token: null },
    });
    // An immutable Secret keeps a token that no longer works here.
    await ignoreStatus(404, ignoreStatus(422, patching));
  }
}

/** Gives a clone with shared nodes its Node back. Its pods would be deleted as orphans if its syncer took a minute to start. */
export async function keepSharedNode(context: StepContext): Promise<void> {
  if (context.plan.spec.workers.shared) {
    const node = manifest(Kinds.Node, { name: SHARED_NODE });
    await ignoreStatus(
      409,
      outputOf(context, 'tenant').unrefused().create(node),
    );
  }
}

/** Restarts the workers whose Nodes or passwords are not in the restored data, since a node sets both only as it starts. */
export async function restartUnknownWorkers(
  context: StepContext,
): Promise<void> {
  const tenant = outputOf(context, 'tenant');
  const mayLackPasswords =
    context.status.keysRotatedAt &&
    ENROLMENT[context.plan.spec.distribution] === 'nodePassword';
  for (const [ordinal, pod] of await podsOf(context, 'worker')) {
    const name = podName('worker', ordinal);
    if (
      !(await tenant.get(Kinds.Node, { name })) ||
      (mayLackPasswords &&
        !(await tenant.get(Kinds.Secret, nodePassword(name))))
    ) {
      await deletePods(context, [{ pod }]);
    }
  }
}

/** Deletes the volumes of the data that has been replaced, or of a restore that has failed. */
export async function removeUnusedVolumes(context: StepContext): Promise<void> {
  const { objects, plan } = context;
  const used = [...(await volumeClaimsOf(context, 'datastore')).values()].map(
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
