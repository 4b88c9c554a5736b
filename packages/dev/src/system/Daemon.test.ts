import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Daemon, identify, isAlive } from './Daemon.ts';

describe('Daemon', () => {
  let dir: string;
  let daemon: Daemon;
  beforeEach(() => {
    dir = mkdtempSync(join(tmpdir(), 'daemon test-'));
    daemon = new Daemon(dir, 'subject');
  });
  afterEach(async () => {
    await daemon.stop(0);
    rmSync(dir, { recursive: true });
  });

  it('kills a program that ignores the request to end', async () => {
    const script = `process.on('SIGTERM', () => console.log('ignored'));
      console.log('pid', process.pid); setTimeout(() => {}, 30000);`;
    await daemon.start(['-e', script], { cwd: dir });
    while (!/pid \d+/.test(daemon.describeLog())) {
      await sleep(20);
    }
    const identity = identify(
      Number(/pid (\d+)/.exec(daemon.describeLog())?.[1]),
    );
    expect(isAlive(identity)).toBe(true);

    await new Daemon(dir, 'subject').stop(500);
    expect(daemon.describeLog()).toContain('ignored');
    expect(isAlive(identity)).toBe(false);
    expect(daemon.hasCrashed()).toBe(false);
  }, 20_000);

  it('tells when a program ended by itself', async () => {
    await daemon.start(['-e', 'console.error("no config")'], { cwd: dir });
    while (daemon.isRunning()) {
      await sleep(20);
    }
    expect(daemon.hasCrashed()).toBe(true);
    expect(daemon.describeLog()).toContain('no config');
  }, 20_000);

  it('does not take a reused process id for its own', () => {
    expect(isAlive({ pid: process.pid, startedAt: 'earlier' })).toBe(false);
  });
});
