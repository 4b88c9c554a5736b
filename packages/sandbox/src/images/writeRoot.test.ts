import { parseLibraries } from './writeRoot.ts';

describe('parseLibraries', () => {
  it('lists the libraries and the loader', () => {
    const output = [
      '\tlinux-vdso.so.1 (0x00007f0d803b0000)',
      '\tlibz.so.1 => /opt/my node/bin/../lib/libz.so.1 (0x00007f0d8037f000)',
      '\t/lib64/ld-linux-x86-64.so.2 (0x00007f0d803b2000)',
    ].join('\n');
    expect(parseLibraries(output)).toEqual([
      '/opt/my node/lib/libz.so.1',
      '/lib64/ld-linux-x86-64.so.2',
    ]);
  });

  it('names a library that is missing', () => {
    expect(() => parseLibraries('\tlibseccomp.so.2 => not found\n')).toThrow(
      'libseccomp.so.2',
    );
  });
});
