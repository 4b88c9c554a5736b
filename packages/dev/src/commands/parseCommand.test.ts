import { parseCommand } from './parseCommand.ts';

const parse = (line: string, env = {}) => parseCommand(line.split(' '), env);

describe('parseCommand', () => {
  it.each([
    ['start --detach --context k', { detach: true, target: { context: 'k' } }],
    ['test', { needsStack: true, stackParts: ['e2e', 'browser'] }],
    ['test unit lint', { needsStack: false, localParts: ['lint', 'unit'] }],
    ['test e2e -- -t x', { localParts: [], jestArgs: ['-t', 'x'] }],
    ['test e2e', { full: false }],
    ['test e2e --full', { full: true, stackParts: ['e2e'] }],
    ['test --full', { stackParts: ['e2e', 'browser', 'install'] }],
    ['test install', { localParts: [], stackParts: ['install'] }],
    ['test integration', { needsStack: false, localParts: ['integration'] }],
    ['try --context k', { needsStack: true, target: { context: 'k' } }],
    ['pack /a', { needsStack: false, dir: '/a' }],
    ['bench', { localParts: [], stackParts: ['bench'] }],
    ['bench', { target: { gcPercent: undefined } }],
    ['device till -- ip -4 a', { device: 'till', script: 'ip -4 a' }],
    ['device till --nat --uplink cut', { nat: true, uplink: 'cut' }],
    ['device till --off', { off: true, reimage: false, script: '' }],
    ['restart-backend --kill --config /a', { kill: true, config: '/a' }],
    ['restart-backend', { kill: false, wipeDatabase: false }],
    ['restart-backend --wipe-database', { wipeDatabase: true }],
    ['start', { target: { hosts: 1 } }],
    ['start', { target: { poolSize: 1 } }],
    ['start --context k', { target: { poolSize: 0 } }],
    ['start --context k --pool-size 2', { target: { poolSize: 2 } }],
    ['start --hosts 2', { target: { hosts: 2 } }],
    ['second-host stop', { action: 'stop', wipe: false }],
    ['second-host remove --wipe', { action: 'remove', wipe: true }],
  ])('reads %s', (line, command) => {
    expect(parse(line)).toMatchObject(command);
  });

  it('starts on the host of the test run that calls it', () => {
    const env = {
      EDGE_CLUSTER_CONTEXT: 'k',
      EDGE_CLUSTER_EXPOSURE: 'NodePort',
    };
    expect(parse('start', env)).toMatchObject({
      target: { context: 'k', exposure: 'NodePort' },
    });
  });

  it('prefers --hosts to the count of the test run that calls it', () => {
    const env = { EDGE_CLUSTER_HOSTS: '2' };
    expect(parse('start', env)).toMatchObject({ target: { hosts: 2 } });
    expect(parse('start --hosts 1', env)).toMatchObject({
      target: { hosts: 1 },
    });
  });

  it('leaves other programs alone', () => {
    expect(parse('kubectl --context k get pods')).toBeUndefined();
  });

  it.each([
    ['test e3e', 'There is no part e3e'],
    ['start --exposure Ingress', 'Give --exposure one of'],
    ['start --context k --pull', 'Leave out --pull'],
    ['start --context=', 'Give --context the name'],
    ['device till uname', 'put -- before its command'],
    ['device till --off -- uname', 'Use --off alone'],
    ['device till --uplink off', 'Give --uplink cut or restore'],
    ['pack', 'Give pack one folder'],
    ['stop --now', "Unknown option '--now'"],
    ['start --hosts 3', 'Give --hosts 1 or 2'],
    ['start --pool-size many', 'Give --pool-size a number'],
    ['start --hosts=', 'Give --hosts 1 or 2'],
    ['start --hosts 2 --context k', 'Leave out --hosts'],
    ['second-host', 'Give second-host one of'],
    ['second-host start stop', 'Give second-host one of'],
    ['second-host stop --wipe', 'Use --wipe only with remove'],
  ])('refuses %s', (line, message) => {
    expect(() => parse(line)).toThrow(message);
  });
});
