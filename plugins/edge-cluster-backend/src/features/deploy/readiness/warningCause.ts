import { groupKind, type ObjectRef } from '../../../kube/objects';
import { type Circumstances, RETRY_MS } from './Circumstances';
import { type Live, timeOf, writtenAtOf } from './Live';
import type { NamespacePods, Pod, Warning } from './NamespacePods';
import { failed, pending, READY, type Verdict } from './Verdict';

// A provisioner reports a slow volume as a failure, while it goes on making it.
const STILL_PROVISIONING = /DeadlineExceeded|code = Aborted/;

/** The kinds that have no condition for their trouble, which shows only in an Event. */
export function reportsByEvent({ type }: ObjectRef): boolean {
  return /^(PersistentVolumeClaim|Service|Ingress\.networking\.k8s\.io)$/.test(
    groupKind(type),
  );
}

/** Other warnings about a claim only say what data its volume begins with. */
function isObstacle({ reason }: Warning): boolean {
  return /Failed|Mismatch/.test(reason);
}

function unbound(
  subject: string,
  { message, firstTimestamp, lastTimestamp }: Warning,
  { changedAt, helpedAt }: Circumstances,
): Verdict {
  const firstAt = timeOf(firstTimestamp ?? lastTimestamp);
  const since = Math.max(changedAt, helpedAt, firstAt);
  return {
    ...pending(`${subject} is not bound: ${message}`),
    // Only a warning that keeps coming shows that the provisioner has not recovered.
    isStuck:
      !STILL_PROVISIONING.test(message) &&
      timeOf(lastTimestamp) - since > RETRY_MS,
  };
}

/** Why a volume claim that a pod waits for is not bound. A StatefulSet's claims are not among the applied objects. */
export async function claimCauseOf(
  pod: Pod,
  pods: NamespacePods,
  circumstances: Circumstances,
): Promise<Verdict | undefined> {
  for (const { name, uid } of await pods.unboundClaimsOf(pod)) {
    const warning = (await pods.warningsAbout(uid)).find(isObstacle);
    if (warning) {
      const subject = `The pod ${pod.metadata.name}'s volume claim ${name}`;
      return unbound(subject, warning, circumstances);
    }
  }
  return undefined;
}

/** Why a claim is not bound, or why the host gives an object no address. */
export async function warningCauseOf(
  { type }: ObjectRef,
  live: Live,
  pods: NamespacePods,
  circumstances: Circumstances,
): Promise<Verdict | undefined> {
  const warnings = await pods.warningsAbout(live.metadata.uid ?? '');
  if (type.kind === 'PersistentVolumeClaim') {
    const warning = warnings.find(isObstacle);
    return warning && unbound('It', warning, circumstances);
  }
  const warning = (reason: string): Warning | undefined =>
    warnings.find(each => each.reason === reason);
  // On a host without a gateway, an Ingress has nothing to wait for.
  const noGateway = warning('NoGateway');
  if (noGateway) {
    return { ...READY, message: noGateway.message };
  }
  // A refusal may pass, or be about the object as it was before.
  const stands = Date.now() - writtenAtOf(live) > RETRY_MS;
  const refusal = warning('NotServed');
  return refusal && (stands ? failed : pending)(refusal.message);
}
