import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { testPipeline } from '../__testUtils__/testPipeline';
import { inRepo } from '../manual/__testUtils__/repository';

const FOLDER = inRepo('packages/e2e/src/integration');

it("has a describe('someStep (Condition)') in the integration tier for each step, and for no other", () => {
  const tested = readdirSync(FOLDER)
    .filter(file => file.endsWith('Steps.test.ts'))
    .flatMap(file => [
      ...readFileSync(join(FOLDER, file), 'utf8').matchAll(
        /describe\(['"]\w+Step \((\w+)\)/g,
      ),
    ])
    .map(([, condition]) => condition);

  expect(new Set(tested)).toEqual(
    new Set(testPipeline().map(({ condition }) => condition)),
  );
});
