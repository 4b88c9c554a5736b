import { decodeText } from './decodeText';

describe('decodeText', () => {
  it.each([
    ['UTF-8', '61c3a9'],
    ['UTF-8 with a mark', 'efbbbf61c3a9'],
    ['UTF-16, little end first', 'fffe6100e900'],
    ['UTF-16, big end first', 'feff006100e9'],
  ])('reads %s', (_what, hex) => {
    expect(decodeText('app.yaml', Buffer.from(hex, 'hex'))).toBe('aé');
  });

  it.each([
    ['61e9', 'UTF-8'],
    ['fffe61', 'UTF-16LE'],
  ])('refuses the bytes %s', (hex, encoding) => {
    expect(() => decodeText('app.yaml', Buffer.from(hex, 'hex'))).toThrow(
      `app.yaml is not valid ${encoding} text`,
    );
  });
});
