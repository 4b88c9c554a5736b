import type { Host } from '../../../hosts/Host';
import { mayDo } from '../../../hosts/mayDo';
import { API_GROUP } from '../../../model/EdgeCluster';
import { SYNCER_ROLE } from '../../../model/names';
import { fail, pass, warn, type Verdict } from './Check';

type Rights = Record<string, string>;

/** Verbs by `resource.group`. No cluster can be made without these. */
const NEEDED: Rights = {
  namespaces: 'get list watch create patch',
  secrets: 'get list watch create patch',
  services: 'list watch create patch',
  'statefulsets.apps': 'get list watch create patch',
  pods: 'list watch',
  nodes: 'list watch',
  persistentvolumeclaims: 'list watch',
  'poddisruptionbudgets.policy': 'list watch',
  resourcequotas: 'list watch create patch',
  limitranges: 'list watch create patch',
  'networkpolicies.networking.k8s.io': 'list watch',
  [`edgeclusters.${API_GROUP}`]: 'get list watch create patch',
  [`edgeclusters/status.${API_GROUP}`]: 'patch',
  'leases.coordination.k8s.io': 'get create update',
};

/** The other rights in deploy/rbac.yaml, except those for the CRD, for shared nodes and for URLs. */
const WANTED: Rights = {
  namespaces: 'delete',
  services: 'get delete',
  'statefulsets.apps': 'delete',
  pods: 'create delete',
  'pods/portforward': 'get create',
  persistentvolumeclaims: 'create patch delete',
  'poddisruptionbudgets.policy': 'create patch delete',
  'networkpolicies.networking.k8s.io': 'create patch delete',
  'jobs.batch': 'get list create delete',
  events: 'list create',
  persistentvolumes: 'list',
  'storageclasses.storage.k8s.io': 'get list',
  'servicecidrs.networking.k8s.io': 'list',
  [`edgeclusters.${API_GROUP}`]: 'update delete',
};

/** The rights that shared nodes add, by the name of the object that they are for. */
const FOR_SHARED_NODES: Record<string, Rights> = {
  syncer: {
    serviceaccounts: 'get create patch',
    'rolebindings.rbac.authorization.k8s.io': 'get create patch',
  },
  [SYNCER_ROLE]: { 'clusterroles.rbac.authorization.k8s.io': 'get bind' },
};

const FOR_GATEWAY: Rights = {
  'gateways.gateway.networking.k8s.io': 'get',
  'httproutes.gateway.networking.k8s.io': 'list watch',
};

const IN_SYSTEM_NAMESPACE = /^\w+ (edgeclusters|leases)|^create events/;

/** Whether the backend's account has a right, written as `verb resource.group`. */
export async function hasRight(
  host: Host,
  right: string,
  name?: string,
): Promise<boolean> {
  const [, verb, resource, subresource, group] =
    /^(\w+) (\w+)(?:\/(\w+))?(?:\.(.+))?$/.exec(right) ?? [];
  const namespace = IN_SYSTEM_NAMESPACE.test(right)
    ? host.config.namespace
    : undefined;
  return mayDo(host, { verb, resource, subresource, group, name, namespace });
}

async function missing(
  host: Host,
  rights: Rights,
  name?: string,
): Promise<string[]> {
  const lacking: string[] = [];
  for (const [resource, verbs] of Object.entries(rights)) {
    const asked = verbs.split(' ').map(verb => `${verb} ${resource}`);
    const answers = await Promise.all(
      asked.map(right => hasRight(host, right, name)),
    );
    lacking.push(...asked.filter((_, index) => !answers[index]));
  }
  return lacking;
}

export async function missingForSharedNodes(host: Host): Promise<string[]> {
  const lacking = await Promise.all(
    Object.entries(FOR_SHARED_NODES).map(([name, rights]) =>
      missing(host, rights, name),
    ),
  );
  return lacking.flat();
}

export function missingForGateway(host: Host): Promise<string[]> {
  return missing(host, FOR_GATEWAY);
}

export async function checkRights(host: Host): Promise<Verdict> {
  const [needed, wanted] = await Promise.all([
    missing(host, NEEDED),
    missing(host, WANTED),
  ]);
  const lacking = [...needed, ...wanted];
  if (lacking.length === 0) {
    return pass("The backend's account has every right that it needs.");
  }
  const list = lacking.join(', ');
  const message = `The backend's account may not ${list}. Apply deploy/rbac.yaml to the host.`;
  return needed.length > 0 ? fail(message) : warn(message);
}
