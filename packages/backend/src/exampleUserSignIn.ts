import { createBackendModule } from '@backstage/backend-plugin-api';
import { AuthenticationError } from '@backstage/errors';
import {
  authProvidersExtensionPoint,
  createProxyAuthenticator,
  createProxyAuthProviderFactory,
} from '@backstage/plugin-auth-node';
import { createHash, timingSafeEqual } from 'node:crypto';

function digestOf(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

const authenticator = createProxyAuthenticator({
  defaultProfileTransform: async () => ({ profile: {} }),
  initialize: ({ config }) => digestOf(config.getString('secret')),
  async authenticate({ req }, secretDigest) {
    const given = digestOf(req.header('Example-Secret') ?? '');
    if (
      process.env.NODE_ENV !== 'development' ||
      !timingSafeEqual(given, secretDigest)
    ) {
      throw new AuthenticationError(
        'Signing in as an example user takes development mode and its secret',
      );
    }
    return { result: { name: String(req.query.user) } };
  },
});

/** For local use only: signs in as any user of the catalog. It is off without `auth.providers.example`. */
export const exampleUserSignIn = createBackendModule({
  pluginId: 'auth',
  moduleId: 'example-users',
  register(env) {
    env.registerInit({
      deps: { providers: authProvidersExtensionPoint },
      async init({ providers }) {
        providers.registerProvider({
          providerId: 'example',
          factory: createProxyAuthProviderFactory({
            authenticator,
            signInResolver: ({ result }, context) =>
              context.signInWithCatalogUser({
                entityRef: { name: result.name },
              }),
          }),
        });
      },
    });
  },
});
