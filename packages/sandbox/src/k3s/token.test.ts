import { sha256 } from '../common/files.ts';
import { checkCaHash, parseToken } from './token.ts';

const ca = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n';
const caHash = sha256(ca);
const bootstrap = 'abcdef.0123456789abcdef';

describe('parseToken', () => {
  it.each([
    [
      `K10${caHash}::${bootstrap}`,
      { caHash, kind: 'bootstrap', secret: bootstrap },
    ],
    [`K10${caHash}::node:a:b`, { caHash, kind: 'password', secret: 'a:b' }],
    ['plain', { kind: 'password', secret: 'plain' }],
  ])('reads %s', (text, token) => expect(parseToken(text)).toEqual(token));

  it.each([`K10abc::${bootstrap}`, `K10${caHash}::no-user`])(
    'refuses %s',
    text => expect(() => parseToken(text)).toThrow('token'),
  );
});

describe('checkCaHash', () => {
  it("covers the file's exact bytes", () => {
    const token = parseToken(`K10${caHash}::${bootstrap}`);
    expect(() => checkCaHash(token, ca)).not.toThrow();
    expect(() => checkCaHash(token, ca.trim())).toThrow('does not match');
  });
});
