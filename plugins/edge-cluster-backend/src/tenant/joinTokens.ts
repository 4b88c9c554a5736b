import type { JoinToken } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1Secret } from '@kubernetes/client-node';
import { ignoreStatus } from '../kube/KubeApiError';
import type { KubeClient } from '../kube/KubeClient';
import {
  Kinds,
  Manifest,
  ObjectName,
  resourcePath,
  Stored,
} from '../kube/objects';
import { type Files, secretFiles, secretManifest } from '../kube/secrets';
import type { Holder } from '../model/accessRules';
import { API_GROUP } from '../model/EdgeCluster';
import { WORKER_TOKEN_GROUP } from '../model/names';
import type { BootstrapToken } from '../pki/workerCredentials';
import {
  type Admissions,
  isSpent,
  parseAdmissions,
  usesOf,
} from './admissions';
import { deleteAtOnce } from './deleteAtOnce';
import { holderAnnotations, holderOf } from './holders';

// The workers' token lacks this label, so users can neither see nor revoke it.
const DEVICE_TOKEN_LABEL = `${API_GROUP}/join-token`;
const NODE_NAME_ANNOTATION = `${API_GROUP}/node-name`;
const TOKEN_TYPE = 'bootstrap.kubernetes.io/token';
const ADMISSIONS_FILE = 'admissions';
const MAX_DESCRIPTION_LENGTH = 200;

function secretName(id: string): ObjectName {
  return { name: `bootstrap-token-${id}`, namespace: 'kube-system' };
}

/** A k3s server asks nobody before it serves a bootstrap token, so a token is one only while it may admit a machine unasked. */
function usageFiles(admissions?: Admissions): Files {
  const isOn = String(!admissions?.requireApproval && !isSpent(admissions));
  return {
    'usage-bootstrap-authentication': isOn,
    'usage-bootstrap-signing': isOn,
    ...(admissions && { [ADMISSIONS_FILE]: JSON.stringify(admissions) }),
  };
}

/** The tenant's token cleaner deletes this Secret once the token has expired. */
export function bootstrapTokenSecret(
  token: BootstrapToken,
  group: string,
  description: string,
  admissions?: Admissions,
): Manifest {
  return secretManifest(
    secretName(token.id),
    {
      description,
      'token-id': token.id,
      'token-secret': token.secret,
      expiration: token.expiresAt.toISOString().replace(/\.\d+Z$/, 'Z'),
      'auth-extra-groups': group,
      ...usageFiles(admissions),
    },
    TOKEN_TYPE,
  );
}

export interface DeviceToken {
  token: JoinToken;
  /** Absent for a token that an admin of the cluster has made by hand. */
  holder?: Holder;
  /** Absent for a token that admits any number of machines. */
  admissions?: Admissions;
  secret: { name: string; uid: string; resourceVersion: string };
}

function toDeviceToken(secret: Stored<V1Secret>): DeviceToken {
  const files = secretFiles(secret);
  const { name, uid, resourceVersion, labels, annotations } = secret.metadata;
  const stored = files[ADMISSIONS_FILE];
  const admissions = stored === undefined ? undefined : parseAdmissions(stored);
  return {
    token: {
      id: files['token-id'],
      description:
        files.description?.slice(0, MAX_DESCRIPTION_LENGTH) || undefined,
      nodeName: annotations?.[NODE_NAME_ANNOTATION]?.slice(0, 253),
      maxUses: admissions?.maxUses,
      uses: admissions && usesOf(admissions),
      requireApproval: admissions?.requireApproval ?? false,
      createdBy: holderOf(secret).ref,
      createdAt: secret.metadata.creationTimestamp,
      expiresAt: files.expiration,
    },
    holder: labels?.[DEVICE_TOKEN_LABEL] ? holderOf(secret) : undefined,
    admissions,
    secret: { name, uid, resourceVersion },
  };
}

/** Undefined if a token with this id exists already. */
export async function createJoinToken(
  client: KubeClient,
  secret: Manifest,
  creator: Holder,
  nodeName?: string,
): Promise<DeviceToken | undefined> {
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
  return created && toDeviceToken(created);
}

/** Stores a token's admissions, and updates `held` to match. The answer is 409 if the token has changed since it was read. */
export async function storeAdmissions(
  client: KubeClient,
  held: DeviceToken,
  admissions: Admissions,
): Promise<void> {
  const name = secretName(held.token.id);
  const { data } = secretManifest(name, usageFiles(admissions)).body;
  const { resourceVersion } = held.secret;
  const stored = await client
    .unrefused()
    .patch<Stored<V1Secret>>(resourcePath(Kinds.Secret, name), {
      metadata: { resourceVersion },
      data,
    });
  Object.assign(held, toDeviceToken(stored));
}

/** Every token for devices that has not expired. An API server ignores a token whose Secret has another name. */
export async function listDeviceTokens(
  client: KubeClient,
): Promise<DeviceToken[]> {
  const secrets = await client.list<Stored<V1Secret>>(Kinds.Secret, {
    namespace: 'kube-system',
    fieldSelector: `type=${TOKEN_TYPE}`,
  });
  return secrets.flatMap(secret => {
    const held = toDeviceToken(secret);
    const { token } = held;
    const works =
      secret.metadata.name === secretName(token.id).name &&
      (token.expiresAt === undefined ||
        Date.parse(token.expiresAt) > Date.now());
    const isWorkers =
      secretFiles(secret)['auth-extra-groups']?.includes(WORKER_TOKEN_GROUP);
    return works && !isWorkers ? [held] : [];
  });
}

/** The device tokens that were issued through our API. */
export async function listJoinTokens(
  client: KubeClient,
): Promise<DeviceToken[]> {
  return (await listDeviceTokens(client)).filter(
    ({ token, holder }) => holder && token.expiresAt,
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
