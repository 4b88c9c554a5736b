import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../../harness';
import { stackDir } from './describeStack';

// `kubeadm join` keeps the certificate where a kubelet would, and registers the Node with it.
const KUBEADM = String.raw`[ "$1" != version ] || exec echo "$VERSION"
[ ! -e "$ROOT/broken" ] || exit 1
name=$(sed 's/.*"nodeRegistration":{"name":"\([^"]*\)".*/\1/' kubeadm.json)
server=$(sed 's/.*"server":"\([^"]*\)".*/\1/' discovery.json)
pem=$ROOT/var/lib/kubelet/pki/kubelet-client-current.pem
mkdir -p "$ROOT/var/lib/kubelet/pki" "$ROOT/etc/kubernetes"
echo "    server: $server" > "$ROOT/etc/kubernetes/kubelet.conf"
cat "$name.crt" key > "$pem"
curl -fsS -o /dev/null --max-time 30 --cacert ca.crt --cert "$pem" -H 'Content-Type: application/json' "$server/api/v1/nodes" \
  -d "{\"metadata\":{\"name\":\"$name\"},\"status\":{\"nodeInfo\":{\"kubeletVersion\":\"$VERSION\"}}}"`;

const running = new Set<Applicant>();

afterEach(() => running.forEach(machine => machine.cutPower()));

/** A machine without a kubelet. It runs real join commands, with its folders moved under a temporary one. */
export class Applicant {
  readonly root = mkdtempSync(join(stackDir, 'machine-'));
  /** What the latest command has printed so far. */
  output = '';
  private child?: ChildProcess;

  constructor(readonly name: string, private readonly version: string) {
    const programs = {
      kubeadm: KUBEADM,
      systemctl: '',
      sync: '',
      uname: `echo ${name}`,
    };
    mkdirSync(join(this.root, 'bin'));
    for (const [program, script] of Object.entries(programs)) {
      writeFileSync(join(this.root, 'bin', program), `#!/bin/sh\n${script}\n`, {
        mode: 0o755,
      });
    }
  }

  /** Gives the command's exit code, or null after `cutPower`. */
  async run(command: string): Promise<number | null> {
    const { root } = this;
    const moved = command.replace(/\/(etc|var)\//g, `${root}/$1/`);
    const child = spawn('/bin/sh', ['-c', moved], {
      env: {
        PATH: `${root}/bin:${process.env.PATH}`,
        ROOT: root,
        VERSION: this.version,
      },
      stdio: ['ignore', 'ignore', 'pipe'],
      detached: true,
    });
    this.child = child;
    this.output = '';
    child.stderr.on('data', text => (this.output += text));
    running.add(this);
    const [code] = await once(child, 'close');
    running.delete(this);
    return code;
  }

  cutPower(): void {
    if (this.child?.pid && this.child.exitCode === null) {
      process.kill(-this.child.pid, 'SIGKILL');
    }
    running.delete(this);
  }

  /** The fingerprint that the latest command has printed. */
  fingerprint(): Promise<string> {
    return eventually(async () => {
      if (!this.output.includes('sha256:')) {
        throw new Error(`No fingerprint yet: ${this.output}`);
      }
      return String(/sha256:\w+/.exec(this.output));
    });
  }
}
