import type {
  V1TokenReview,
  V1TokenReviewStatus,
} from '@kubernetes/client-node';
import type { Kubectl } from '../harness';

export const ACCOUNT_DIR = '/var/run/secrets/kubernetes.io/serviceaccount';

/** What an API server makes of a token. */
export async function review(
  kubectl: Kubectl,
  token: string,
  audiences?: string[],
): Promise<V1TokenReviewStatus> {
  const { status } = await kubectl.json<V1TokenReview>(
    ['create', '--validate=false', '--filename=-'],
    {
      input: {
        apiVersion: 'authentication.k8s.io/v1',
        kind: 'TokenReview',
        spec: { token, audiences },
      },
    },
  );
  return status ?? {};
}
