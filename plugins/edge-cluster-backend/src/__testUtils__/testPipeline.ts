import type { ControllerParts } from '../app/ControllerParts';
import { createPipeline } from '../app/pipeline';
import type { Step } from '../engine/Step';
import { testSettings } from './testSettings';

/** The steps, for a test that reads their declarations and runs none. */
export function testPipeline(): Step[] {
  return createPipeline({ settings: testSettings() } as ControllerParts);
}
