import { env } from './env';

/** The guest user, the service token that stands for an admin, or no credentials. */
export type Caller = 'guest' | 'admin' | 'anonymous';

let guestToken: string | undefined;

async function signInAsGuest(): Promise<string> {
  const response = await fetch(`${env.backendUrl}/api/auth/guest/refresh`, {
    headers: { 'X-Requested-With': 'XMLHttpRequest' },
  });
  if (!response.ok) {
    throw new Error(`Guest sign-in answered ${response.status}`);
  }
  const session: { backstageIdentity: { token: string } } =
    await response.json();
  return session.backstageIdentity.token;
}

async function tokenOf(as: Caller): Promise<string | undefined> {
  if (as === 'guest') {
    guestToken ??= await signInAsGuest();
    return guestToken;
  }
  return as === 'admin' ? env.serviceToken : undefined;
}

/** A `fetch` that sends the caller's token. */
export function fetchAs(as: Caller): typeof fetch {
  return async (url, init) => {
    const headers = new Headers(init?.headers);
    const token = await tokenOf(as);
    if (token) {
      headers.set('Authorization', `Bearer ${token}`);
    }
    return fetch(url, { ...init, headers });
  };
}
