import type { JoinToken } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1Secret } from '@kubernetes/client-node';
import { ignoreStatus } from '../kube/KubeApiError';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds, Manifest, ObjectName, Stored } from '../kube/objects';
import { secretFiles, secretManifest } from '../kube/secrets';
import type { Holder } from '../model/accessRules';
import { API_GROUP } from '../model/EdgeCluster';
import { WORKER_TOKEN_GROUP } from '../model/names';
import type { BootstrapToken } from '../pki/workerCredentials';
import { deleteAtOnce } from './deleteAtOnce';
import { holderAnnotations, holderOf } from './holders';

// The workers' token lacks this label, so users can neither see nor revoke it.
const DEVICE_TOKEN_LABEL = `${API_GROUP}/join-token`;
const NODE_NAME_ANNOTATION = `${API_GROUP}/node-name`;
const TOKEN_TYPE = 'bootstrap.kubernetes.io/token';
const MAX_DESCRIPTION_LENGTH = 200;

function secretName(id: string): ObjectName {
  return { name: `bootstrap-token-${id}`, namespace: 'kube-system' };
}

/** The tenant's token cleaner deletes this Secret once the token has expired. */
export function bootstrapTokenSecret(
  token: BootstrapToken,
  group: string,
  description: string,
): Manifest {
  return secretManifest(
    secretName(token.id),
    {
      description,
      'token-id': token.id,
      'token-secret': token.secret,
      expiration: token.expiresAt.toISOString().replace(/\.\d+Z$/, 'Z'),
      'auth-extra-groups': group,
      'usage-bootstrap-authentication': 'true',
      'usage-bootstrap-signing': 'true',
    },
    TOKEN_TYPE,
  );
}

function toJoinToken(secret: Stored<V1Secret>): JoinToken {
  const { 'token-id': id, description, expiration } = secretFiles(secret);
  const { annotations } = secret.metadata;
  return {
    id,
    description: description?.slice(0, MAX_DESCRIPTION_LENGTH) || undefined,
    nodeName: annotations?.[NODE_NAME_ANNOTATION]?.slice(0, 253),
    createdBy: holderOf(secret).ref,
    createdAt: secret.metadata.creationTimestamp,
    expiresAt: expiration,
  };
}

/** Undefined if a token with this id exists already. */
export async function createJoinToken(
  client: KubeClient,
  secret: Manifest,
  creator: Holder,
  nodeName?: string,
): Promise<JoinToken | undefined> {
  const metadata = {
    ...secret.metadata,
    labels: { [DEVICE_TOKEN_LABEL]: 'true' },
    annotations: {
      ...holderAnnotations(creator),
      ...(nodeName && { [NODE_NAME_ANNOTATION]: nodeName }),
    },
  };
  const created = await ignoreStatus(
    409,
    client.unrefused().create<Stored<V1Secret>>({ ...secret, metadata }),
  );
  return created && toJoinToken(created);
}

export interface DeviceToken {
  token: JoinToken;
  /** Absent for a token that an admin of the cluster has made by hand. */
  holder?: Holder;
}

/** Every token that can admit a device. An API server ignores a token whose Secret has another name. */
export async function listDeviceTokens(
  client: KubeClient,
): Promise<DeviceToken[]> {
  const secrets = await client.list<Stored<V1Secret>>(Kinds.Secret, {
    namespace: 'kube-system',
    fieldSelector: `type=${TOKEN_TYPE}`,
  });
  return secrets.flatMap(secret => {
    const token = toJoinToken(secret);
    const { name, labels } = secret.metadata;
    const works =
      name === secretName(token.id).name &&
      (token.expiresAt === undefined ||
        Date.parse(token.expiresAt) > Date.now());
    const isWorkers =
      secretFiles(secret)['auth-extra-groups']?.includes(WORKER_TOKEN_GROUP);
    const holder = labels?.[DEVICE_TOKEN_LABEL] ? holderOf(secret) : undefined;
    return works && !isWorkers ? [{ token, holder }] : [];
  });
}

/** The device tokens that were issued through our API. */
export async function listJoinTokens(
  client: KubeClient,
): Promise<Array<Required<DeviceToken>>> {
  return (await listDeviceTokens(client)).flatMap(({ token, holder }) =>
    holder && token.expiresAt ? [{ token, holder }] : [],
  );
}

/** Returns whether there was such a token. */
export async function revokeJoinToken(
  client: KubeClient,
  id: string,
): Promise<boolean> {
  const secret = await client.get(Kinds.Secret, secretName(id));
  if (!secret?.metadata.labels?.[DEVICE_TOKEN_LABEL]) {
    return false;
  }
  await deleteAtOnce(client, Kinds.Secret, secret.metadata);
  return true;
}
