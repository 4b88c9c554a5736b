import { secretFiles } from '../kube/secrets';
import { bootstrapTokenSecret } from './joinTokens';

describe('bootstrapTokenSecret', () => {
  it('is what an API server authenticates a token by, and signs cluster-info for', () => {
    const { metadata, body } = bootstrapTokenSecret(
      {
        id: 'abcdef',
        secret: '0123456789abcdef',
        expiresAt: new Date('2027-01-31T18:00:00.123Z'),
      },
      'system:bootstrappers:tills',
      'For tills',
    );
    expect(metadata).toEqual({
      name: 'bootstrap-token-abcdef',
      namespace: 'kube-system',
    });
    expect(body.type).toBe('bootstrap.kubernetes.io/token');
    expect(secretFiles(body)).toEqual({
      description: 'For tills',
      'token-id': 'abcdef',
      'token-secret': '0123456789abcdef',
      expiration: '2027-01-31T18:00:00Z',
      'auth-extra-groups': 'system:bootstrappers:tills',
      'usage-bootstrap-authentication': 'true',
      'usage-bootstrap-signing': 'true',
    });
  });
});
