// Loaded into a backend before its own code. It kills the process between a write's success and the code that waits for it.
import { createHash } from 'node:crypto';
import { subscribe } from 'node:diagnostics_channel';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { ClientRequest, type IncomingMessage } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { CrashPlan } from './CrashingBackend';
import { chance } from './seed';

// Calls to its own plugins and the Lease's renewals; and reads that etcd's gateway takes as a POST.
const NO_WRITE =
  /^GET |^HEAD |^\w+ \/api\/(?!v1\/)|\/leases|\/v3\/(kv\/range|maintenance\/(status|snapshot|alarm)|cluster\/member\/list)/;
const DATABASE_WRITE = /^(insert|update|delete).*(name_claims|reservations)/;
// What differs from one run or attempt to the next: names, ids, times, versions and keys.
const NAMES = /\b(e2e|warm|token)-[a-z0-9]+|[0-9a-f][0-9a-f-]{7,}/g;
const VALUES = /\d{4}-\d\d-\d\dT[\d:.]+Z|[\w+/=]{40,}|(\d+\.){3}\d+|\d{3,}/g;
// A write whose body is new each time, such as a token's, would otherwise never be passed.
const MOST_BODIES = 3;

const planPath = String(process.env.EDGE_CLUSTER_CRASH_PLAN);
const bodies = new WeakMap<ClientRequest, string>();

function afterWrite(target: string, body: string): void {
  if (!existsSync(planPath)) {
    return;
  }
  const plan: CrashPlan = JSON.parse(readFileSync(planPath, 'utf8'));
  const place = target.replace(NAMES, '*');
  const digest = createHash('sha256').update(
    body.replace(VALUES, '*').replace(NAMES, '*'),
  );
  const write = `${place} ${digest.digest('hex').slice(0, 8)}`;
  const deaths = readFileSync(plan.logPath, 'utf8');
  const earlier = deaths
    .split('\n')
    .filter(line => line.startsWith(`${place} `));
  if (
    new RegExp(plan.only ?? '').test(`${target} ${body}`) &&
    !earlier.includes(write) &&
    (earlier.length < MOST_BODIES || place.includes('/edgeclusters/')) &&
    // The first write is always fatal, so that no seed leaves a story without a crash.
    (deaths === '' || chance(place) < plan.share)
  ) {
    appendFileSync(plan.logPath, `${write}\n`);
    process.kill(process.pid, 'SIGKILL');
  }
}

ClientRequest.prototype.end = new Proxy(ClientRequest.prototype.end, {
  apply(end, request: ClientRequest, args: unknown[]) {
    bodies.set(request, typeof args[0] === 'string' ? args[0] : '');
    return Reflect.apply(end, request, args);
  },
});

subscribe('http.client.response.finish', message => {
  const { request, response } = message as {
    request: ClientRequest;
    response: IncomingMessage;
  };
  const [path, query = ''] = request.path.split('?');
  // S3 tells its steps apart by their parameters.
  const step = /uploads|partNumber|uploadId/.exec(query)?.[0];
  const target = `${request.method} ${path}${step ? `?${step}` : ''}`;
  if (Number(response.statusCode) < 300 && !NO_WRITE.test(target)) {
    afterWrite(target, bodies.get(request) ?? '');
  }
});

const { Client } = createRequire(join(process.cwd(), 'package.json'))('knex');
Client.prototype.query = new Proxy(Client.prototype.query, {
  async apply(query, client: unknown, args: [unknown, { sql?: string }]) {
    const result = await Reflect.apply(query, client, args);
    const [, verb, table] = DATABASE_WRITE.exec(args[1].sql ?? '') ?? [];
    if (verb) {
      afterWrite(`${verb} ${table}`, '');
    }
    return result;
  },
});
