import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { tempPath, workloadImage, writeTempFile } from '../../harness';
import { IDLE, pod } from '../objects';
import { settled } from '../Tenant';
import type { Behaviour } from './Behaviour';

export const streams: Behaviour[] = [
  {
    title: 'kubectl logs follows a log, and gives its tail',
    given: [pod('talker', `echo one; ${IDLE}`)],
    async observe(tenant) {
      await tenant.ready('talker');
      const followed = await tenant.during(
        ['logs', '--follow', 'talker'],
        async printed => {
          await printed(/one/);
          await tenant.sh('talker', 'echo two > /proc/1/fd/1');
          return printed(/two/);
        },
      );
      return { followed, tail: await tenant.logs('talker', '--tail=1') };
    },
    expected: { followed: 'one\ntwo', tail: 'two' },
  },
  {
    title: 'kubectl exec carries the input, the errors and the exit code',
    observe: async tenant => [
      await tenant.kubectl(['exec', '-i', 'client', '--', 'tr', 'a-z', 'A-Z'], {
        input: 'quiet',
      }),
      await tenant.sh('client', 'echo oh no >&2; exit 42').catch(String),
    ],
    expected: ['QUIET', expect.stringContaining('ended with 42: oh no')],
  },
  {
    title: "kubectl attach reaches a container's input",
    given: [
      pod('listener', 'read word; echo heard $word', {
        restartPolicy: 'Never',
        main: { stdin: true },
      }),
    ],
    async observe(tenant) {
      await tenant.ready('listener');
      await tenant.kubectl(['attach', '-i', 'listener'], { input: 'hello\n' });
      return tenant.outputOf('listener');
    },
    expected: 'heard hello',
  },
  {
    title: 'kubectl cp copies a file in and out',
    async observe(tenant) {
      const content = randomBytes(1 << 20).toString('hex');
      const [sent, back] = [writeTempFile('sent', content), tempPath('back')];
      await tenant.kubectl(['cp', sent, 'client:/tmp/copy']);
      await tenant.kubectl(['cp', 'client:/tmp/copy', back]);
      return { isIntact: readFileSync(back, 'utf8') === content };
    },
    expected: { isIntact: true },
  },
  {
    title: "kubectl port-forward reaches a Service's pod",
    observe: tenant =>
      tenant.during(
        [
          ...['port-forward', '--address=127.0.0.1'],
          ...['--namespace=other', 'service/web', ':80'],
        ],
        async printed => {
          const output = await printed(/ ->/);
          const address = /127\.0\.0\.1:\d+/.exec(output)?.[0];
          return address ? (await fetch(`http://${address}`)).text() : output;
        },
      ),
    expected: 'web in other\n',
  },
  {
    title: "kubectl debug adds a container that sees the pod's processes",
    given: [pod('patient', IDLE)],
    async observe(tenant) {
      await tenant.ready('patient');
      await tenant.kubectl([
        ...['debug', 'patient', `--image=${workloadImage}`],
        ...['--profile=baseline', '--container=doctor', '--target=main'],
        ...['--', 'cat', '/proc/1/comm'],
      ]);
      return settled(
        () => tenant.logs('patient', '--container=doctor').catch(String),
        'sleep',
      );
    },
    expected: 'sleep',
  },
];
