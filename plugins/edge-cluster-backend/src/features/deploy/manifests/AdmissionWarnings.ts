import type { AppliedManifests } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { clip } from '../../../util/clip';
import { redact } from '../../../util/redact';
import type { PlacedObject } from './placeObjects';

const MAX_WARNINGS = 50;
const MAX_LENGTH = 400;
// As an API server writes them: a code, no agent, and the text in quotes.
const HEADER = /^299 \S+ "(.*)"$/;

/** What the cluster has said about the objects of one request without refusing them, as kubectl prints it. */
export class AdmissionWarnings {
  private readonly texts = new Set<string>();

  /** An object's dry run and its write give the same warnings, which count once. */
  add({ origin, type, metadata, body }: PlacedObject, headers: string[]): void {
    for (const header of headers) {
      const text = HEADER.exec(header)?.[1].replace(/\\(.)/g, '$1');
      if (text && this.texts.size < MAX_WARNINGS) {
        const shown = type.kind === 'Secret' ? redact(text, body) : text;
        const subject = `${origin}: ${type.kind} "${metadata.name}"`;
        this.texts.add(`${subject}: ${clip(shown, MAX_LENGTH)}`);
      }
    }
  }

  list(): AppliedManifests['warnings'] {
    return this.texts.size > 0 ? [...this.texts].sort() : undefined;
  }
}
