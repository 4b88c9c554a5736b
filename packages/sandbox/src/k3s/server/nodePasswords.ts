import { sha256 } from '../../common/files.ts';
import {
  type Connection,
  fetchJson,
  fetchText,
  HttpError,
} from '../../common/http.ts';
import {
  type Controller,
  ifFound,
  type KubeNode,
  patch,
} from '../../common/kubernetes.ts';

const secretsPath = '/api/v1/namespaces/kube-system/secrets';

function secretName(nodeName: string): string {
  return `${nodeName}.node-password.k3s`;
}

/** The first password under a node's name is kept, and no other is accepted after it. */
export async function checkNodePassword(
  api: Connection,
  nodeName: string,
  password: string,
): Promise<void> {
  const name = secretName(nodeName);
  const hash = Buffer.from(sha256(password)).toString('base64');
  const stored = await ifFound(
    fetchJson<{ data?: { hash?: string } }>(api, {
      path: `${secretsPath}/${name}`,
    }),
  );
  if (!stored) {
    const body = {
      metadata: { name },
      type: 'k3s.cattle.io/node-password',
      immutable: true,
      data: { hash },
    };
    await fetchText(api, { method: 'POST', path: secretsPath, body });
  } else if (stored.data?.hash !== hash) {
    throw new HttpError(403, `Node password rejected: ${name} holds another`);
  }
}

/** Makes each Node the owner of its password, so that they are deleted together. */
export function nodePasswordController(api: Connection): Controller<KubeNode> {
  const linked = new Set<string>();
  return {
    path: '/api/v1/nodes',
    async reconcile({ metadata: { name, uid } }): Promise<void> {
      if (linked.has(uid)) return;
      const ownerReferences = [{ apiVersion: 'v1', kind: 'Node', name, uid }];
      // A Node may be older than its password. The Node's next change then links them.
      await ifFound(
        patch(api, `${secretsPath}/${secretName(name)}`, {
          metadata: { ownerReferences },
        }).then(() => linked.add(uid)),
      );
    },
    async removed({ metadata }): Promise<void> {
      linked.delete(metadata.uid);
    },
  };
}
