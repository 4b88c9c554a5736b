import { NotAllowedError } from '@backstage/errors';
import type {
  KubeconfigGrant,
  KubeconfigRequest,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ActionRun } from './ActionRun';
import { type Action, defineAction, toOutput } from './defineAction';
import { dryRunOutput } from './dryRun';
import { kubeconfigInputSchema, kubeconfigOutputSchema } from './schemas';
import { SecretFile } from './SecretFile';
import { expectCluster } from './waiting/waitUntilSettled';

// A dry run hands its whole workspace to the browser.
const EMPTY_KUBECONFIG = 'apiVersion: v1\nkind: Config\n';

/** Checks the permissions in a dry run, since the route that issues a kubeconfig has no dry run. */
async function assertMayHave(
  run: ActionRun,
  { role, namespaces = [] }: KubeconfigRequest,
): Promise<void> {
  const { kubeconfigs } = await run.call(options =>
    run.api.getPermissions(run.name, options),
  );
  const held = kubeconfigs.find(scope => !role || scope.role === role);
  const refused = `You may not get a kubeconfig for cluster ${run.name}`;
  if (!held) {
    throw new NotAllowedError(
      role ? `${refused} with the role ${role}` : refused,
    );
  }
  const beyond = namespaces.find(
    name => held.namespaces && !held.namespaces.includes(name),
  );
  if (beyond) {
    throw new NotAllowedError(`${refused} in the namespace ${beyond}`);
  }
}

/** There is no checkpoint, since that would store the token. A rerun gets a new kubeconfig. */
async function issueInto(
  file: SecretFile,
  run: ActionRun,
  request: KubeconfigRequest,
): Promise<KubeconfigGrant> {
  const { kubeconfig, ...grant } = await run.call(options =>
    run.api.createKubeconfig(run.name, request, options),
  );
  try {
    await file.write(kubeconfig);
  } catch (error) {
    await run
      .call(options => run.api.revokeKubeconfig(run.name, grant.id, options))
      .catch(() =>
        run.ctx.logger.warn(`Kubeconfig ${grant.id} could not be revoked`),
      );
    throw error;
  }
  return grant;
}

export const kubeconfigAction: Action = defineAction({
  id: 'edgeCluster:kubeconfig',
  description:
    'Writes a short-lived kubeconfig into the workspace for later steps. Only its owner can read the file, and git ignores it.',
  input: kubeconfigInputSchema,
  output: kubeconfigOutputSchema,
  async perform(run, { name, role, namespaces, ttl, path }) {
    const request = { role, namespaces, ttl };
    const file = await SecretFile.prepare(
      run.ctx.workspacePath,
      path ?? `kubeconfigs/${name}.kubeconfig`,
    );
    if (run.ctx.isDryRun) {
      const cluster = await run.findCluster();
      if (cluster) {
        await assertMayHave(run, request);
      }
      await file.write(EMPTY_KUBECONFIG);
      const output = dryRunOutput(run, 'get a kubeconfig for', cluster);
      return { ...output, path: file.path };
    }
    const cluster = await expectCluster(run);
    const grant = await issueInto(file, run, request);
    run.log(
      `Wrote ${file.path}, with the role ${grant.role} until ${grant.expiresAt}`,
    );
    return {
      ...toOutput(cluster),
      path: file.path,
      kubeconfigId: grant.id,
      role: grant.role,
      expiresAt: grant.expiresAt,
    };
  },
});
