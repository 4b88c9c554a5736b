import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Connection, fetchText, hasStatus } from '../common/http.ts';
import {
  apply,
  type Controller,
  type KubeObject,
  patch,
  pathOf,
} from '../common/kubernetes.ts';
import { inner } from './layout.ts';

const provisioner = 'sandbox.edgecluster.dev/local-folder';
const provisionedBy = 'pv.kubernetes.io/provisioned-by';
const volumesPath = '/api/v1/persistentvolumes';

interface Claim extends KubeObject {
  spec: {
    storageClassName?: string;
    volumeName?: string;
    accessModes: string[];
    resources: { requests: { storage: string } };
  };
  status: { phase?: string; capacity?: { storage: string } };
}

interface Volume extends KubeObject {
  spec: { persistentVolumeReclaimPolicy: string };
  status: { phase?: string };
}

/** Kubernetes names a claim's provisioner only once its binding mode allows, so the controller need not know the mode. */
export async function createStorageClasses(api: Connection): Promise<void> {
  const annotations = { 'storageclass.kubernetes.io/is-default-class': 'true' };
  for (const fields of [
    { metadata: { name: 'local', annotations } },
    {
      metadata: { name: 'local-delayed' },
      volumeBindingMode: 'WaitForFirstConsumer',
    },
  ]) {
    const storageClass = {
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      provisioner,
      allowVolumeExpansion: true,
      ...fields,
    };
    await apply(api, pathOf(storageClass), storageClass);
  }
}

function volumeFor(
  { metadata, spec }: Claim,
  name: string,
  nodeName: string,
): object {
  const onNode = {
    key: 'kubernetes.io/hostname',
    operator: 'In',
    values: [nodeName],
  };
  return {
    metadata: { name, annotations: { [provisionedBy]: provisioner } },
    spec: {
      storageClassName: spec.storageClassName,
      accessModes: spec.accessModes,
      capacity: { storage: spec.resources.requests.storage },
      claimRef: {
        namespace: metadata.namespace,
        name: metadata.name,
        uid: metadata.uid,
      },
      persistentVolumeReclaimPolicy: 'Delete',
      // Unlike hostPath, a local volume is given to the pod's fsGroup.
      local: { path: join(inner.volumes, name) },
      nodeAffinity: {
        required: { nodeSelectorTerms: [{ matchExpressions: [onNode] }] },
      },
    },
  };
}

/** A folder has no size, so growing it is a matter of saying so. */
async function grow(api: Connection, { metadata, spec }: Claim): Promise<void> {
  const capacity = { storage: spec.resources.requests.storage };
  await patch(api, `${volumesPath}/${spec.volumeName}`, { spec: { capacity } });
  await patch(
    api,
    `/api/v1/namespaces/${metadata.namespace}/persistentvolumeclaims/${metadata.name}/status`,
    { status: { capacity } },
  );
}

/** Gives each claim on our provisioner a folder. */
export function claimController(
  api: Connection,
  nodeName: string,
): Controller<Claim> {
  return {
    path: '/api/v1/persistentvolumeclaims',
    async reconcile(claim): Promise<void> {
      const { annotations, deletionTimestamp, uid } = claim.metadata;
      const isOurs =
        annotations?.['volume.kubernetes.io/storage-provisioner'] ===
        provisioner;
      if (!isOurs || deletionTimestamp) return;
      const { spec, status } = claim;
      if (spec.volumeName) {
        const hasGrown =
          status.capacity?.storage !== spec.resources.requests.storage;
        if (status.phase === 'Bound' && hasGrown) await grow(api, claim);
        return;
      }
      const name = `pvc-${uid}`;
      await mkdir(join(inner.volumes, name), { recursive: true, mode: 0o755 });
      try {
        await fetchText(api, {
          method: 'POST',
          path: volumesPath,
          body: volumeFor(claim, name, nodeName),
        });
      } catch (error) {
        if (!hasStatus(error, 409)) throw error;
      }
    },
  };
}

/** Removes a volume and its folder once its claim is gone. */
export function releaseController(api: Connection): Controller<Volume> {
  const isDisposable = ({ metadata, spec }: Volume): boolean =>
    metadata.annotations?.[provisionedBy] === provisioner &&
    spec.persistentVolumeReclaimPolicy === 'Delete';
  const removeFolder = ({ metadata }: Volume): Promise<void> =>
    rm(join(inner.volumes, metadata.name), { recursive: true, force: true });
  return {
    path: volumesPath,
    async reconcile(volume): Promise<void> {
      if (!isDisposable(volume) || volume.status.phase !== 'Released') return;
      await removeFolder(volume);
      await fetchText(api, {
        method: 'DELETE',
        path: `${volumesPath}/${volume.metadata.name}`,
      });
    },
    async removed(volume): Promise<void> {
      if (isDisposable(volume)) await removeFolder(volume);
    },
  };
}
