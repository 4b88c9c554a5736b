import { randomBytes } from 'node:crypto';
import {
  clusterNamespaceManifest,
  podSecurityLevel,
  PRIVILEGED_ROLE,
} from '../../../distributions/common/namespace';
import { isKubeError } from '../../../kube/KubeApiError';
import { namespaceOfId } from '../../../model/EdgeCluster';
import { mostWorkers } from '../../../model/specRules';
import { fail, pass, warn, type Candidate, type Verdict } from './Check';
import { hasRight } from './rights';

async function whyRefused(
  { host }: Candidate,
  hasWorkers: boolean,
): Promise<string | undefined> {
  const name = namespaceOfId(randomBytes(6).toString('hex'));
  try {
    await host.client.create(clusterNamespaceManifest(name, hasWorkers), true);
  } catch (error) {
    if (!isKubeError(error, 400, 403, 422)) {
      throw error;
    }
    const level = podSecurityLevel(hasWorkers);
    return `The host refuses a namespace at the Pod Security level ${level}. Exempt the namespaces labelled app.kubernetes.io/managed-by=edge-cluster from this rule: ${error.message}`;
  }
  const bind = 'bind clusterroles.rbac.authorization.k8s.io';
  return hasWorkers &&
    host.config.isOpenShift &&
    !(await hasRight(host, bind, PRIVILEGED_ROLE))
    ? 'OpenShift admits no worker pod yet. Apply deploy/openshift.yaml to the host, or ask for no workers.'
    : undefined;
}

export async function checkPodSecurity(candidate: Candidate): Promise<Verdict> {
  const hasWorkers = mostWorkers(candidate.spec) > 0;
  const refusal = await whyRefused(candidate, hasWorkers);
  if (refusal) {
    return fail(refusal);
  }
  const othersMay =
    !hasWorkers && candidate.host.config.workerPods.allowedOwners.length > 0;
  const forWorkers = othersMay && (await whyRefused(candidate, true));
  return forWorkers
    ? warn(forWorkers)
    : pass(
        "The host admits clusters' namespaces at the levels that they need.",
      );
}
