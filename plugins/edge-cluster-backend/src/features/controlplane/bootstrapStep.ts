import { toError } from '@backstage/errors';
import { oidcBindings } from '../../distributions/common/oidc';
import { changing, DONE, resultOfError } from '../../engine/results';
import { applyIfOutdated } from '../../kube/converge';
import type { KubeClient } from '../../kube/KubeClient';
import { hasCondition, Kinds, type Manifest } from '../../kube/objects';
import { addStorageClass } from '../../kube/storageClasses';
import { errorMessage } from '../../util/errorMessage';
import {
  type ExtraConditions,
  outputOf,
  Step,
  StepContext,
  tenantPlan,
} from '../../engine/Step';
import { AccessWatch, syncOidcBindings } from '../access';

// This part lists the servers that work, so it never waits. Other parts may hold programs that must not be newer than any server.
const ALWAYS_APPLIED = 'ApiEndpointsApplied';

/** A group of objects with a condition of its own. It is applied again when its `inputs` change. */
interface Part {
  condition: string;
  inputs: unknown;
  apply(): Promise<void>;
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
  const { distribution, plan, cluster, holdsRestarts, outputs, runtime } =
    context;
  const tenant = outputOf(context, 'tenant');
  // A new release's system pods would restart on every node, so they wait for the cluster's turn.
  const isHeld =
    outputs.serversLag ||
    (holdsRestarts && hasCondition(cluster, 'Bootstrapped'));
  const parts: Part[] = Object.entries(
    distribution.bootstrap(tenantPlan(context)),
  )
    .filter(([condition]) => !isHeld || condition === ALWAYS_APPLIED)
    .map(([condition, objects]) => ({
      condition,
      inputs: objects,
      apply: () => applyInOrder(tenant, objects),
    }));
  // Without an issuer nobody can use a binding that is left over, so none is looked for.
  if (plan.profile.oidc && !outputs.serversLag) {
    const bindings = oidcBindings(plan);
    parts.push({
      condition: 'OidcRolesApplied',
      inputs: [bindings, runtime.state(AccessWatch).changes],
      apply: () => syncOidcBindings(tenant.unrefused(), bindings),
    });
  }
  return parts;
}

/** Applies the objects that the distribution and OIDC need inside the cluster. */
export const bootstrapStep: Step = {
  condition: 'Bootstrapped',
  modes: ['Running'],
  needs: ['ServerReady'],
  async run(context) {
    const { runtime, outputs } = context;
    const parts = partsOf(context);
    const failures = await Promise.all(
      parts.map(({ condition, inputs, apply }) =>
        runtime.cached(condition, [inputs, outputs.dataEpoch], apply).then(
          () => undefined,
          error => {
            // Some of the objects may have been applied, so even the inputs that last succeeded need applying again.
            runtime.invalidate(condition);
            return toError(error);
          },
        ),
      ),
    );
    const conditions: ExtraConditions = Object.fromEntries(
      failures.map((error, index) => [
        parts[index].condition,
        error && { reason: 'Error', message: errorMessage(error) },
      ]),
    );
    const failure = failures.find(Boolean);
    if (failure) {
      return { ...resultOfError(failure), conditions };
    }
    const lag = changing(
      'ServersFirst',
      'Waiting for the servers to be up to date.',
    );
    return { ...(outputs.serversLag ? lag : DONE), conditions };
  },
};
