import type { Context } from '../Context.ts';
import { Kinds, type Pod } from '../kube/objects.ts';
import type { Services } from '../network/Services.ts';
import type { Claims } from '../storage/Claims.ts';
import { Copies } from './Copies.ts';
import { hostPod } from './hostPod.ts';
import { hasEnded, heldFor } from './podStatus.ts';
import { claimsOf } from './references.ts';
import { ensureTokens } from './tokens.ts';
import { changeStamp } from './updateTwin.ts';

function isDns({ metadata: { namespace, labels } }: Pod): boolean {
  return namespace === 'kube-system' && labels?.['k8s-app'] === 'kube-dns';
}

/** Makes a pod's twin, once the host has all that the twin refers to. */
export class Launcher {
  readonly #context: Context;
  readonly #services: Services;
  readonly #claims: Claims;
  readonly #copies: Copies[];

  constructor(context: Context, services: Services, claims: Claims) {
    this.#context = context;
    this.#services = services;
    this.#claims = claims;
    this.#copies = [
      new Copies(context, 'configMaps'),
      new Copies(context, 'secrets'),
    ];
  }

  async start(): Promise<void> {
    await Promise.all(this.#copies.map(copies => copies.start()));
  }

  async provideCopies(pod: Pod): Promise<void> {
    await Promise.all(this.#copies.map(copies => copies.provide(pod)));
  }

  /** Resolves to the claim's trouble, if the pod must wait for one. Rejects if the launch should be tried again. */
  async launch(pod: Pod): Promise<string | undefined> {
    const context = this.#context;
    if (!isDns(pod) && this.#isDnsWaiting()) {
      throw new Error(
        "the cluster's DNS pod waits for room in the quota, and goes first",
      );
    }
    const [resolver, obstacle] = await Promise.all([
      this.#services.dnsAddress(),
      this.#claimObstacle(pod),
      // A held pod gets its tokens once it has a twin.
      heldFor(pod) ?? ensureTokens(context, pod),
      this.provideCopies(pod),
    ]);
    if (obstacle) {
      return obstacle;
    }
    const wanted = await hostPod(context, pod, resolver);
    Object.assign(wanted.metadata.annotations ?? {}, changeStamp(context, pod));
    context.host.pods.observe(await context.hostApi.create(Kinds.Pod, wanted));
    return undefined;
  }

  /** Other pods would take the place of an evicted DNS pod in a full quota, and keep it. */
  #isDnsWaiting(): boolean {
    const { tenant, host } = this.#context;
    const pods = tenant.pods.entries().filter(([, pod]) => isDns(pod));
    return (
      pods.some(([, pod]) => heldFor(pod) === 'Unschedulable') &&
      pods.every(
        ([key, pod]) =>
          pod.metadata.deletionTimestamp ||
          hasEnded(pod) ||
          !host.pods.get(key),
      )
    );
  }

  async #claimObstacle(pod: Pod): Promise<string | undefined> {
    const { metadata, spec } = pod;
    const claims = claimsOf(pod);
    const obstacles = (spec.volumes ?? [])
      .filter(({ name }) => claims.has(name))
      .map(({ name, ephemeral }) =>
        this.#claims.obstacleTo(
          { ...metadata, name: String(claims.get(name)) },
          ephemeral && metadata.uid,
        ),
      );
    return (await Promise.all(obstacles)).find(Boolean);
  }
}
