import fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { shellWord } from './shell';

describe('shellWord', () => {
  it.each([
    'v1.34.10+k3s1',
    'https://192.0.2.1:6443',
    '--node-label',
    'a/b=c,d=e',
  ])('leaves %s readable', text => {
    expect(shellWord(text)).toBe(text);
  });

  it('gives a real shell each text as one word, unchanged', () => {
    const unit = fc.constantFrom(...'aé \t\n\'"\\$`*?~#!&|;<>(){}[],=%-');
    const texts = [
      '',
      '~',
      '*',
      '$HOME',
      '$(echo a)',
      "'; echo a; '",
      'a\n',
      ...fc.sample(fc.string({ unit, maxLength: 6 }), {
        seed: 1,
        numRuns: 500,
      }),
    ];
    const output = execFileSync(
      '/bin/sh',
      ['-c', `printf '%s\\0' ${texts.map(shellWord).join(' ')}`],
      { encoding: 'utf8', env: { PATH: '' } },
    );
    expect(output.split('\0')).toEqual([...texts, '']);
  });
});
