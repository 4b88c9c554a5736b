import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../Context.ts';
import { hasCode } from '../kube/Api.ts';
import type {
  Claim,
  Ingress,
  KubeObject,
  PodSpec,
  Service,
  Volume,
} from '../kube/objects.ts';
import { inOwnNames } from '../names.ts';
import {
  hasOwnController,
  ingressRefusals,
  ingressWarnings,
} from '../network/hostRoutes.ts';
import { needsTwin, type Services } from '../network/Services.ts';
import { podRefusals, podWarnings } from '../pods/podRefusals.ts';
import { claimRefusals, volumeNameOf } from '../storage/claimRefusals.ts';
import { twinKeyOf } from '../storage/volumes.ts';

export interface AdmissionRequest {
  uid: string;
  kind: { kind: string };
  namespace?: string;
  subResource?: string;
  dryRun?: boolean;
  object: KubeObject;
  oldObject?: KubeObject;
}

export interface Verdict {
  refusals?: string[];
  warnings?: string[];
  patch?: object[];
}

const POD_SPEC_PATHS: Record<string, string | undefined> = {
  Pod: 'spec',
  CronJob: 'spec.jobTemplate.spec.template.spec',
};

function at<Value>(object: unknown, path: string): Value | undefined {
  return path.split('.').reduce((value, key) => Object(value)[key], object) as
    | Value
    | undefined;
}

function judgeWorkload(
  { config }: Context,
  { kind, subResource, object, oldObject }: AdmissionRequest,
): Verdict {
  if (subResource === 'resize') {
    return { refusals: ['a pod on shared nodes cannot be resized in place'] };
  }
  const path = POD_SPEC_PATHS[kind.kind] ?? 'spec.template.spec';
  const spec = at<PodSpec>(object, path);
  // A workload that got in while the syncer was down must still be able to scale and to go.
  if (!spec || isDeepStrictEqual(spec, at(oldObject, path))) {
    return {};
  }
  const claims = [
    ...(at<Claim[]>(object, 'spec.volumeClaimTemplates') ?? []).map(
      (claim, index) => [claim, `spec.volumeClaimTemplates[${index}]`] as const,
    ),
    ...(spec.volumes ?? []).map(
      ({ ephemeral }, index) =>
        [
          ephemeral?.volumeClaimTemplate,
          `${path}.volumes[${index}].ephemeral.volumeClaimTemplate`,
        ] as const,
    ),
  ];
  // A StatefulSet's claims cannot change, and may have been made on another host.
  const newClaims = oldObject ? [] : claims;
  const isNewlyPinned = spec.nodeName && !subResource;
  const isOwned = object.metadata.ownerReferences?.length;
  return {
    refusals: [
      // Once a pod is bound, it has the name of the cluster's one node. A user may not give even that.
      ...podRefusals(isNewlyPinned ? { ...spec, nodeName: '*' } : spec, path),
      ...newClaims.flatMap(([claim, place]) =>
        claim
          ? claimRefusals(
              config,
              { ...object, spec: claim.spec },
              `${place}.spec`,
            )
          : [],
      ),
    ],
    warnings: isOwned ? [] : podWarnings(spec, path),
  };
}

function judgeService(service: Service): Verdict {
  const { type, selector, externalIPs, clusterIP } = service.spec;
  const isExposed = type === 'NodePort' || type === 'LoadBalancer';
  const leadsNowhere = !selector && clusterIP !== 'None' && needsTwin(service);
  return {
    refusals: externalIPs?.length
      ? [
          "spec.externalIPs: a Service on shared nodes cannot take the host's traffic",
        ]
      : [],
    warnings: [
      isExposed &&
        `spec.type: on shared nodes, a ${type} answers only inside the cluster. Use an Ingress for a URL`,
      leadsNowhere &&
        'spec.selector: on shared nodes, a Service without one leads nowhere',
    ].filter(warning => warning !== false),
  };
}

/** A copy of an earlier volume has no claim. The cluster would release it at once, and its data would go. */
function hasClaim({ tenant }: Context, volume: Volume): boolean {
  const claim = tenant.claims.get(twinKeyOf(volume) ?? '');
  return Boolean(claim && volumeNameOf(claim) === volume.metadata.name);
}

/** Refuses, when it is applied, what would never run. */
export function validate(context: Context, request: AdmissionRequest): Verdict {
  const { config } = context;
  const { kind, object } = request;
  if (object.metadata.deletionTimestamp) {
    return {};
  }
  switch (kind.kind) {
    case 'Service':
      return judgeService(object as Service);
    case 'PersistentVolumeClaim':
      return { refusals: claimRefusals(config, object as Claim) };
    case 'PersistentVolume':
      return hasClaim(context, object as Volume)
        ? {}
        : { refusals: ['on shared nodes, only a claim can make a volume'] };
    case 'Ingress':
      return hasOwnController(context, object as Ingress)
        ? {}
        : {
            refusals: ingressRefusals(object as Ingress),
            warnings: ingressWarnings(config, object as Ingress),
          };
    default:
      return judgeWorkload(context, request);
  }
}

/** Gives a new Service the address of its twin. */
export async function assignAddress(
  services: Services,
  { object, namespace, dryRun }: AdmissionRequest,
): Promise<Verdict> {
  const { spec } = object as Service;
  const service = { metadata: { ...object.metadata, namespace }, spec };
  const asked = spec.clusterIP || spec.clusterIPs?.[0];
  // A Service with a generated name has none yet, and gets its address in its first sync.
  if (!service.metadata.name || asked === 'None' || !needsTwin(service)) {
    return {};
  }
  if (asked) {
    return {
      refusals: ['spec.clusterIP: the host chooses the address. Leave it out'],
    };
  }
  try {
    const value = dryRun ? undefined : await services.reserve(service);
    return value
      ? { patch: [{ op: 'add', path: '/spec/clusterIP', value }] }
      : {};
  } catch (error) {
    // The cluster's own API server says best what is wrong with an invalid Service.
    return hasCode(error, 403) ? { refusals: [inOwnNames(error.message)] } : {};
  }
}

export function admissionReview(
  uid: string,
  { refusals = [], warnings, patch }: Verdict,
): object {
  const allowed = refusals.length === 0;
  return {
    apiVersion: 'admission.k8s.io/v1',
    kind: 'AdmissionReview',
    response: {
      uid,
      allowed,
      ...(allowed
        ? { warnings }
        : { status: { code: 400, message: refusals.join('; ') } }),
      ...(patch && {
        patchType: 'JSONPatch',
        patch: Buffer.from(JSON.stringify(patch)).toString('base64'),
      }),
    },
  };
}
