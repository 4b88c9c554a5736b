import { oidcBindings } from '../../distributions/common/oidc';
import { applyIfOutdated } from '../../kube/converge';
import type { KubeClient } from '../../kube/KubeClient';
import { hasCondition, Kinds, type Manifest } from '../../kube/objects';
import { addStorageClass } from '../../kube/storageClasses';
import { errorMessage } from '../../util/errorMessage';
import {
  changing,
  DONE,
  outputOf,
  Step,
  StepContext,
  tenantPlan,
} from '../../engine/Step';
import { syncOidcBindings } from '../access/enforcement/syncOidcBindings';

// It says which servers work. The rest may hold programs that must not be newer than any server.
const ALWAYS_APPLIED = 'ApiEndpointsApplied';

interface Part {
  condition: string;
  objects: Manifest[];
  apply(tenant: KubeClient, objects: Manifest[]): Promise<void>;
}

async function applyInOrder(
  tenant: KubeClient,
  objects: Manifest[],
): Promise<void> {
  for (const object of objects) {
    await (object.type === Kinds.StorageClass
      ? addStorageClass(tenant, object)
      : applyIfOutdated(tenant, object));
  }
}

function partsOf(context: StepContext): Part[] {
  const { distribution, plan, cluster, holdsRestarts } = context;
  // A new release's system pods would restart on every node, so they wait for the cluster's turn.
  const isHeld = holdsRestarts && hasCondition(cluster, 'Bootstrapped');
  const parts: Part[] = Object.entries(
    distribution.bootstrap(tenantPlan(context)),
  )
    .filter(([condition]) => !isHeld || condition === ALWAYS_APPLIED)
    .map(([condition, objects]) => ({
      condition,
      objects,
      apply: applyInOrder,
    }));
  // Without an issuer nobody can use a binding that is left, so none is looked for.
  if (plan.profile.oidc) {
    parts.push({
      condition: 'OidcRolesApplied',
      objects: oidcBindings(plan),
      apply: (tenant, objects) => syncOidcBindings(tenant.unrefused(), objects),
    });
  }
  return parts;
}

export const bootstrapStep: Step = {
  condition: 'Bootstrapped',
  async run(context) {
    const { runtime, found, details } = context;
    const tenant = outputOf(context, 'tenant');
    const parts = partsOf(context).filter(
      ({ condition }) => !found.serversLag || condition === ALWAYS_APPLIED,
    );
    const failures = await Promise.all(
      parts.map(({ condition, objects, apply }) =>
        runtime
          .cached(
            condition,
            [
              objects,
              found.dataEpoch,
              apply === applyInOrder || runtime.tenantChanges,
            ],
            () => apply(tenant, objects),
          )
          .catch((error: Error) => {
            // Part of it may have been applied, so even the inputs that last succeeded need applying again.
            runtime.forget(condition);
            return error;
          }),
      ),
    );
    parts.forEach(({ condition }, index) => {
      const failure = failures[index];
      details.set(
        condition,
        failure
          ? { reason: 'Error', message: errorMessage(failure) }
          : undefined,
      );
    });
    const failure = failures.find(Boolean);
    if (failure) {
      throw failure;
    }
    return found.serversLag
      ? changing('ServersFirst', 'Waiting for the servers to be up to date.')
      : DONE;
  },
};
