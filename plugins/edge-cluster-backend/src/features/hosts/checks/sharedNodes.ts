import { randomBytes } from 'node:crypto';
import { podNamespaceManifest } from '../../../distributions/common/namespace';
import type { Host } from '../../../hosts/Host';
import { isKubeError } from '../../../kube/KubeApiError';
import { Kinds, type Manifest } from '../../../kube/objects';
import {
  type EdgeCluster,
  hasSharedNodes,
  namespaceOfId,
} from '../../../model/EdgeCluster';
import { SYNCER_ROLE } from '../../../model/names';
import { WARM_OWNER } from '../../../model/warmClusters';
import {
  type Candidate,
  fail,
  pass,
  unreadable,
  type Verdict,
  warn,
} from './Check';
import { missingForSharedNodes } from './rights';

const ENFORCE_LABEL = 'pod-security.kubernetes.io/enforce';

/** The namespace that a new cluster's pods could have. */
export function samplePodNamespace(): Manifest {
  return podNamespaceManifest(namespaceOfId(randomBytes(6).toString('hex')));
}

/** A CRD of an earlier release drops `workers.shared` without a word, and the cluster would have no nodes. */
async function storesSharedNodes(host: Host): Promise<boolean> {
  const sample = host.clusterManifest(
    { name: `check-${randomBytes(6).toString('hex')}` },
    { owner: WARM_OWNER, workers: { shared: true } },
  );
  return hasSharedNodes(await host.client.create<EdgeCluster>(sample, true));
}

/** Whether the host has the files of deploy/ in a version that knows shared nodes. */
export async function checkSharedRights(host: Host): Promise<Verdict> {
  const lacking = await missingForSharedNodes(host);
  if (lacking.length > 0) {
    return fail(
      `The backend's account may not ${lacking.join(
        ', ',
      )}, as shared nodes need. Apply deploy/rbac.yaml to the host.`,
    );
  }
  if (!(await host.client.get(Kinds.ClusterRole, { name: SYNCER_ROLE }))) {
    return fail(
      `The host has no ClusterRole ${SYNCER_ROLE}, which holds each syncer's rights. Apply deploy/rbac.yaml to the host.`,
    );
  }
  return (await storesSharedNodes(host))
    ? pass('The backend can give each syncer its rights.')
    : fail("The host's CRD has no workers.shared. Apply deploy/crd.yaml.");
}

async function whyRefused(
  host: Host,
  labels?: Record<string, string>,
): Promise<string | undefined> {
  const namespace = samplePodNamespace();
  namespace.metadata.labels = { ...namespace.metadata.labels, ...labels };
  try {
    await host.client.create(namespace, true);
    return undefined;
  } catch (error) {
    if (!isKubeError(error, 400, 403, 422)) {
      throw error;
    }
    return error.message;
  }
}

export async function checkSharedPodSecurity(host: Host): Promise<Verdict> {
  // Only Pod Security admission knows the levels, so a host that takes a made-up one runs without it.
  const [refusal, madeUpRefusal] = await Promise.all([
    whyRefused(host),
    whyRefused(host, { [ENFORCE_LABEL]: 'no-such-level' }),
  ]);
  if (refusal) {
    return fail(
      `The host refuses a namespace for a cluster's pods, at the Pod Security level baseline. Apply deploy/admission-policy.yaml, or exempt the namespaces labelled app.kubernetes.io/managed-by=edge-cluster from this rule: ${refusal}`,
    );
  }
  return madeUpRefusal
    ? pass("The host enforces Pod Security on clusters' pods.")
    : fail(
        "The host does not enforce Pod Security, which keeps clusters' pods unprivileged. Turn on its API server's PodSecurity admission plugin.",
      );
}

/** It never fails, since only claims need a class. */
export function checkSharedStorage({ host, facts }: Candidate): Verdict {
  const { storageClasses: present } = facts;
  const offered = host.config.sharedNodes.storageClasses;
  if (!present) {
    return unreadable('storage classes');
  }
  const usable =
    offered ?? present.filter(each => each.isDefault).map(({ name }) => name);
  const absent = usable.filter(name => !present.some(is => is.name === name));
  if (absent.length > 0) {
    return warn(
      `The host lacks these storage classes, so their claims get no volume: ${absent.join(
        ', ',
      )}. Make them, or change sharedNodes.storageClasses.`,
    );
  }
  return offered || usable.length > 0
    ? pass(`The storage classes on offer are: ${usable.join(', ') || 'none'}.`)
    : warn(
        'The host has no default storage class, so claims on shared nodes get no volume. Mark one as the default, or set sharedNodes.storageClasses.',
      );
}
