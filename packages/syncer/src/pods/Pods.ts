import { isDeepStrictEqual } from 'node:util';
import { SHARED_NODE } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { reportingRefusal, warn } from '../cluster/events.ts';
import type { Context } from '../Context.ts';
import { hasCode } from '../kube/Api.ts';
import { Kinds, pathOf, type Pod, type PodStatus } from '../kube/objects.ts';
import { WorkQueue } from '../kube/WorkQueue.ts';
import { hostName, inOwnNames } from '../names.ts';
import { follow, isTwinOf, removeTwin } from '../twins.ts';
import type { Launcher } from './Launcher.ts';
import { podRefusals } from './podRefusals.ts';
import {
  hasEnded,
  hasStarted,
  heldStatus,
  lostStatus,
  mirroredStatus,
} from './podStatus.ts';
import { claimsOf } from './references.ts';
import { ensureTokens, TOKENS_SUFFIX, tokenSecretName } from './tokens.ts';
import {
  addDebugContainers,
  newDebugContainers,
  updateTwin,
} from './updateTwin.ts';

/** Leaves out the fields without a value, which an API server drops or sends as null. */
function plain(status: PodStatus = {}): unknown {
  return JSON.parse(
    JSON.stringify(status, (_, value) =>
      value === null || value?.length === 0 ? undefined : value,
    ),
  );
}

/** Plays scheduler and kubelet for the cluster: it runs each pod as a twin on the host, and reports how the twin does. */
export class Pods {
  readonly #context: Context;
  readonly #launcher: Launcher;
  readonly #queue = new WorkQueue('Pod', key => this.#sync(key));

  constructor(context: Context, launcher: Launcher) {
    this.#context = context;
    this.#launcher = launcher;
  }

  async start(): Promise<void> {
    const { tenant, host } = this.#context;
    const addAll = (isAffected: (pod: Pod, key: string) => boolean): void =>
      tenant.pods
        .entries()
        .forEach(([key, pod]) => isAffected(pod, key) && this.#queue.add(key));
    const addTokenOwner = (name: string): unknown =>
      name.endsWith(TOKENS_SUFFIX) &&
      this.#queue.add(name.slice(0, -TOKENS_SUFFIX.length));
    tenant.policies.onChange((_, before, after) => {
      const { namespace } = (before ?? after)?.metadata ?? {};
      addAll(({ metadata }) => metadata.namespace === namespace);
    });
    [tenant.claims, host.claims].forEach(claims =>
      claims.onChange(() =>
        addAll((pod, key) => !host.pods.get(key) && claimsOf(pod).size > 0),
      ),
    );
    host.secrets.onChange(addTokenOwner);
    host.secrets.entries().forEach(([name]) => addTokenOwner(name));
    // After a sleep, the pods that ran before get their place in the quota ahead of those that waited.
    addAll(pod => Boolean(pod.spec.nodeName));
    await Promise.all([
      this.#launcher.start(),
      follow(this.#queue, tenant.pods, host.pods),
    ]);
  }

  async #sync(key: string): Promise<void> {
    const { tenant, host } = this.#context;
    const pod = tenant.pods.get(key);
    const twin = host.pods.get(key);
    if (twin && !isTwinOf(twin, pod)) {
      // A later pod of the same name starts once this twin has gone.
      await removeTwin(host.pods, key);
      return;
    }
    if (!pod || hasEnded(pod)) {
      await removeTwin(host.secrets, key + TOKENS_SUFFIX);
    }
    if (pod?.metadata.deletionTimestamp) {
      await this.#stop(pod, twin);
    } else if (pod && !hasEnded(pod)) {
      await (twin ? this.#follow(pod, twin) : this.#launch(pod));
    }
  }

  async #stop(pod: Pod, twin?: Pod): Promise<void> {
    const { tenantApi, hostApi } = this.#context;
    const { deletionGracePeriodSeconds: grace = 0, finalizers } = pod.metadata;
    if (twin) {
      // A grace of zero would remove the twin before its containers have stopped.
      const gracePeriodSeconds = Math.max(grace, 1);
      const given = twin.metadata.deletionGracePeriodSeconds ?? Infinity;
      if (gracePeriodSeconds < given) {
        await hostApi.delete(Kinds.Pod, twin, { gracePeriodSeconds });
      }
      await (hasEnded(pod) || this.#report(pod, mirroredStatus(pod, twin)));
      return;
    }
    // A Job counts a pod only once it has ended.
    if (finalizers && !hasEnded(pod)) {
      await this.#report(pod, lostStatus(pod));
    }
    if (grace > 0) {
      await tenantApi.delete(Kinds.Pod, pod, { gracePeriodSeconds: 0 });
    }
  }

  async #follow(pod: Pod, twin: Pod): Promise<void> {
    const context = this.#context;
    const { tenantApi } = context;
    const { name, uid, ownerReferences } = pod.metadata;
    if (twin.spec.nodeName && !pod.spec.nodeName) {
      // The binding changes the pod, which brings it here again.
      await tenantApi.send('POST', pathOf(Kinds.Pod, pod.metadata, 'binding'), {
        metadata: { name, uid },
        target: { kind: 'Node', name: SHARED_NODE },
      });
      return;
    }
    const status = mirroredStatus(pod, twin);
    const isOwned = ownerReferences?.some(({ controller }) => controller);
    // A controller replaces its pod at once. A pod without one starts again when its twin has gone.
    if (twin.metadata.deletionTimestamp && isOwned) {
      await tenantApi.delete(Kinds.Pod, pod);
      return;
    }
    if (
      hasEnded(twin) &&
      !isOwned &&
      pod.spec.restartPolicy === 'Always' &&
      status.reason !== 'DeadlineExceeded'
    ) {
      await removeTwin(context.host.pods, twin.metadata.name);
      return;
    }
    // None of these may hold up another: a refused image must not hide the status, or let a token expire.
    const results = await Promise.allSettled([
      this.#report(pod, status),
      this.#renewTokens(pod),
      reportingRefusal(
        context,
        Kinds.Pod,
        pod,
        'NotUpdated',
        this.#update(pod, twin),
      ),
    ]);
    for (const result of results) {
      if (result.status === 'rejected') {
        throw result.reason;
      }
    }
  }

  async #update(pod: Pod, twin: Pod): Promise<void> {
    await updateTwin(this.#context, pod, twin);
    if (
      newDebugContainers(pod, twin).length > 0 &&
      podRefusals(pod.spec).length === 0
    ) {
      await this.#launcher.provideCopies(pod);
      await addDebugContainers(this.#context, pod, twin);
    }
  }

  async #launch(pod: Pod): Promise<void> {
    const { config, host, hostApi } = this.#context;
    if (pod.spec.restartPolicy !== 'Always' && hasStarted(pod)) {
      const twin = {
        namespace: config.namespace,
        name: hostName(pod.metadata),
      };
      // The cache may be behind, and a pod that has failed stays failed.
      if (!(await hostApi.get(Kinds.Pod, twin))) {
        await this.#report(pod, lostStatus(pod));
      }
      return;
    }
    if (pod.spec.schedulingGates?.length) {
      return;
    }
    const refusals = podRefusals(pod.spec);
    if (refusals.length > 0) {
      await this.#hold(pod, 'Refused', refusals.join('; '));
      return;
    }
    try {
      const obstacle = await this.#launcher.launch(pod);
      if (obstacle) {
        await this.#hold(pod, 'Unschedulable', obstacle);
        return;
      }
    } catch (error) {
      if (!hasCode(error, 409)) {
        const reason = hasCode(error, 400, 422) ? 'Refused' : 'Unschedulable';
        await this.#hold(pod, reason, inOwnNames((error as Error).message));
      }
      throw error;
    }
    // A pod that starts again must not look ready, at its former address, once the first pass has ended.
    const twin = host.pods.get(hostName(pod.metadata));
    if (twin && pod.status?.podIP) {
      await this.#report(pod, mirroredStatus(pod, twin));
    }
  }

  async #renewTokens(pod: Pod): Promise<void> {
    const renewAt = await ensureTokens(this.#context, pod);
    if (renewAt) {
      this.#queue.addAfter(hostName(pod.metadata), renewAt - Date.now());
    }
  }

  async #hold(pod: Pod, reason: string, message: string): Promise<void> {
    if (await this.#report(pod, heldStatus(pod, reason, message))) {
      await warn(this.#context, Kinds.Pod, pod, 'FailedScheduling', message);
    }
    // The tokens of waiting pods would fill the quota of Secrets.
    await removeTwin(this.#context.host.secrets, tokenSecretName(pod));
  }

  /** Resolves to whether the status was another before. */
  async #report(pod: Pod, status: PodStatus): Promise<boolean> {
    const { tenant, tenantApi } = this.#context;
    if (isDeepStrictEqual(plain(status), plain(pod.status))) {
      return false;
    }
    const { metadata } = pod;
    const path = pathOf(Kinds.Pod, metadata, 'status');
    tenant.pods.observe(
      await tenantApi.send<Pod>('PUT', path, { metadata, status }),
    );
    return true;
  }
}
