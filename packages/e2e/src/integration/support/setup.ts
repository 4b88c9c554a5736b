import { prepareHost } from './host';
import { bareHost } from './describeStack';
import { stopTestBackend } from './testBackend';

beforeAll(async () => {
  await bareHost.start();
  await prepareHost();
});

afterAll(async () => {
  await stopTestBackend();
  await bareHost.stop();
});
