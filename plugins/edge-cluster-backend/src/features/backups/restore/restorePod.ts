import type { V1Container } from '@kubernetes/client-node';
import { Kinds, Manifest, manifest } from '../../../kube/objects';
import { API_GROUP } from '../../../model/EdgeCluster';
import {
  COMPONENT_LABEL,
  MANAGED_LABELS,
  podName,
  RESTORE_POD,
} from '../../../model/names';
import type {
  ClusterPlan,
  Workload,
} from '../../../distributions/Distribution';
import {
  commandLine,
  emptyDirs,
  envVars,
  FILES_DIR,
  FILES_VOLUME,
  RESTRICTED,
} from '../../../distributions/common/containers';
import {
  DATA_DIR,
  memberHost,
  peerUrl,
} from '../../../distributions/common/datastore';
import {
  memoryEnv,
  resourcesOf,
} from '../../../distributions/common/resources';
import {
  claimTemplate,
  componentLabels,
  hostMetadata,
  restrictedPod,
  sharedPodSpec,
} from '../../../distributions/common/statefulSet';

export const RECEIVER = {
  container: 'receive',
  port: 8000,
  path: '/cgi-bin/put',
};
export const OPERATION_ANNOTATION = `${API_GROUP}/operation`;

const TRANSFER = '/transfer';
const SNAPSHOT = `${TRANSFER}/snapshot`;

// The etcd image has no shell. This listens on loopback, which only a port-forward reaches.
const RECEIVE = `set -e
rm -rf ${DATA_DIR}/data
mkdir -p ${TRANSFER}/www/cgi-bin
cat > ${TRANSFER}/www${RECEIVER.path} <<'END'
#!/bin/sh
if [ "$QUERY_STRING" = done ]; then
  cat > ${TRANSFER}/done && said=ok
else
  said=\`dd of=${SNAPSHOT} bs=1M seek="$QUERY_STRING" oflag=seek_bytes conv=notrunc 2>&1\` && said=ok
fi
printf 'Content-Type: text/plain\\r\\n\\r\\n%s\\n' "$said"
END
chmod +x ${TRANSFER}/www${RECEIVER.path}
httpd -p 127.0.0.1:${RECEIVER.port} -h ${TRANSFER}/www
trap 'exit 1' TERM
until [ -e ${TRANSFER}/done ]; do sleep 0.2; done
sleep 0.2
`;

export interface RestoreInput {
  /** With the `dataVolume` to fill. */
  plan: ClusterPlan;
  datastore: Workload;
  transferImage: string;
  operationId: string;
  /** How far to raise the revision. */
  revisionBump: number;
}

function restoreCommand({ operationId, revisionBump }: RestoreInput): string[] {
  const name = podName('datastore', 0);
  const [program, ...flags] = commandLine('/usr/local/bin/etcdutl', {
    name,
    'data-dir': `${DATA_DIR}/data`,
    'initial-cluster': `${name}=${peerUrl(0)}`,
    'initial-advertise-peer-urls': peerUrl(0),
    // Members of the former data then refuse this one as a stranger.
    'initial-cluster-token': operationId,
    ...(revisionBump > 0 && {
      'bump-revision': revisionBump,
      'mark-compacted': true,
    }),
  });
  return [program, 'snapshot', 'restore', SNAPSHOT, ...flags];
}

/** The first member's volume, under the name that its StatefulSet will look for. */
export function restoreClaim(plan: ClusterPlan): Manifest {
  const name = `${plan.dataVolume}-${podName('datastore', 0)}`;
  const { spec } = claimTemplate(
    'datastore',
    plan,
    String(plan.spec.storage.size),
  );
  return manifest(
    Kinds.PersistentVolumeClaim,
    { ...hostMetadata(plan, name), labels: componentLabels('datastore') },
    { spec },
  );
}

/** Takes in a snapshot, restores it to a volume, and runs an etcd on that which no server can reach. */
export function restorePod(input: RestoreInput): Manifest {
  const { plan, datastore, transferImage, operationId } = input;
  const { profile, dataVolume } = plan;
  const [etcd] = datastore.containers;
  const image = String(etcd.image);
  const resources = resourcesOf(plan, 'datastore');
  const shared: Partial<V1Container> = {
    imagePullPolicy: profile.imagePullPolicy,
    terminationMessagePolicy: 'FallbackToLogsOnError',
    securityContext: RESTRICTED,
    resources,
    env: envVars({
      ...memoryEnv(resources),
      POD_NAME: podName('datastore', 0),
    }),
    volumeMounts: [
      { name: dataVolume, mountPath: DATA_DIR },
      { name: 'transfer', mountPath: TRANSFER },
      { name: FILES_VOLUME, mountPath: FILES_DIR, readOnly: true },
    ],
  };
  return manifest(
    Kinds.Pod,
    {
      ...hostMetadata(plan, RESTORE_POD),
      labels: { ...MANAGED_LABELS, [COMPONENT_LABEL]: RESTORE_POD },
      annotations: { [OPERATION_ANNOTATION]: operationId },
    },
    {
      spec: {
        ...restrictedPod(plan),
        ...sharedPodSpec(profile),
        restartPolicy: 'Never',
        // etcd resolves its own name, which the Service does not have, or has for the former member.
        hostAliases: [{ ip: '127.0.0.1', hostnames: [memberHost(0)] }],
        initContainers: [
          {
            ...shared,
            name: RECEIVER.container,
            image: transferImage,
            command: ['sh', '-c', RECEIVE],
          },
          {
            ...shared,
            name: 'restore',
            image,
            command: restoreCommand(input),
          },
        ],
        containers: [
          {
            ...etcd,
            ...shared,
            envFrom: undefined,
          },
        ],
        volumes: [
          {
            name: dataVolume,
            persistentVolumeClaim: {
              claimName: restoreClaim(plan).metadata.name,
            },
          },
          ...emptyDirs('transfer'),
          {
            name: FILES_VOLUME,
            secret: { secretName: 'datastore', defaultMode: 0o440 },
          },
        ],
      },
    },
  );
}
