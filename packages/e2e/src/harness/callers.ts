import { derivedSecret } from '@edge-cluster/dev';
import { env } from './env';

/** The users of examples/org.yaml. */
type User =
  | 'guest'
  | 'platform-member'
  | 'retail-member'
  | 'retail-north-member'
  | 'help-desk-member'
  | 'contractor';

/** A user; a service token for an admin or for one team; or no credentials. */
export type Caller = User | 'admin' | 'retail-ci' | 'guests-ci' | 'anonymous';

const userTokens = new Map<User, string>();

async function signIn(user: User): Promise<string> {
  const path =
    user === 'guest' ? 'guest/refresh' : `example/refresh?user=${user}`;
  const response = await fetch(`${env.backendUrl}/api/auth/${path}`, {
    headers: {
      'X-Requested-With': 'XMLHttpRequest',
      'Example-Secret': derivedSecret(env.serviceToken, 'example-users'),
    },
  });
  if (!response.ok) {
    throw new Error(`Signing in as ${user} answered ${response.status}`);
  }
  const session: { backstageIdentity: { token: string } } =
    await response.json();
  userTokens.set(user, session.backstageIdentity.token);
  return session.backstageIdentity.token;
}

export function signOutUsers(): void {
  userTokens.clear();
}

export async function tokenOf(as: Caller): Promise<string | undefined> {
  switch (as) {
    case 'anonymous':
      return undefined;
    case 'admin':
      return env.serviceToken;
    case 'retail-ci':
    case 'guests-ci':
      return derivedSecret(env.serviceToken, as);
    default:
      return userTokens.get(as) ?? signIn(as);
  }
}

let tokenSource = tokenOf;

/** For a backend that has no sign-in of its own. */
export function takeTokensFrom(source: typeof tokenOf): void {
  tokenSource = source;
}

/** A `fetch` that sends the caller's token. */
export function fetchAs(as: Caller): typeof fetch {
  return async (url, init) => {
    const headers = new Headers(init?.headers);
    const token = await tokenSource(as);
    if (token) {
      headers.set('Authorization', `Bearer ${token}`);
    }
    return fetch(url, { ...init, headers });
  };
}
