import { ensureTeamNamespace } from '../../tenant/namespaces';
import { DONE, finding, Step, StepContext, waiting } from '../Step';
import { sweepAccess } from '../sweepAccess';

const TASK = 'access';
// Under the resync's five minutes, so that each resync clears what has expired.
const SWEEP_EVERY_MS = 4 * 60_000;

async function enforce(context: StepContext): Promise<boolean> {
  const { spec } = context.plan;
  const tenant = finding(context, 'tenant');
  const isClean = await sweepAccess({ ...context, spec, tenant });
  const edited = (spec.access ?? [])
    .filter(({ role }) => role === 'edit')
    .flatMap(({ namespaces = [] }) => namespaces);
  for (const name of new Set(edited)) {
    await ensureTeamNamespace(tenant, name);
  }
  return isClean;
}

/** Takes credentials from those who have lost access, and makes editors' namespaces. */
export const accessStep: Step = {
  condition: 'AccessEnforced',
  async run(context) {
    const { memory, cluster, found } = context;
    const isClean = await memory.unlessDone(
      TASK,
      [cluster.metadata.generation, found.dataEpoch],
      () => enforce(context),
      SWEEP_EVERY_MS,
    );
    if (isClean) {
      return DONE;
    }
    memory.forget(TASK);
    return {
      ...waiting(
        'Revoking',
        'Revoking the credentials of those who lost access.',
      ),
      planned: true,
      recheckInMs: 1_000,
    };
  },
};
