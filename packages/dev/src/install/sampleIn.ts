import { readFileSync } from 'node:fs';
import { inRepo } from '../system/paths.ts';

/** The one code block of a page under docs/ that holds these words. */
export function sampleIn(page: string, words: string): string {
  const text = readFileSync(inRepo('docs', page), 'utf8');
  const samples = [...text.matchAll(/^```\w+\n(.*?)^```$/gms)]
    .map(([, sample]) => sample)
    .filter(sample => sample.includes(words));
  if (samples.length !== 1) {
    throw new Error(
      `docs/${page} has ${samples.length} samples with ${words}, and the install check needs one.`,
    );
  }
  return samples[0];
}
