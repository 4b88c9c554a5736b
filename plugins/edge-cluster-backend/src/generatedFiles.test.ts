import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { kubeYaml } from './kube/kubeconfigText';
import { toDocument } from './kube/objects';
import { edgeClusterCrd } from './model/crd';
import { openApiDocument } from './api/routing/openApiDocument';

it.each([
  ['deploy/crd.yaml', () => toDocument(edgeClusterCrd())],
  ['docs/openapi.yaml', openApiDocument],
])('%s matches the schemas (./dev yarn generate writes it)', (file, build) => {
  const path = resolve(__dirname, '../../..', file);
  const text = `# Generated from the schemas by ./dev yarn generate.\n${kubeYaml(
    build(),
  )}`;
  if (process.env.WRITE_GENERATED_FILES) {
    writeFileSync(path, text);
  }
  expect(readFileSync(path, 'utf8')).toBe(text);
});
