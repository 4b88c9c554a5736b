import type { Reason } from '@edge-cluster/backstage-plugin-edge-cluster-common';

const datastoreMembers =
  'Ask the platform team to check that the datastore members reach each other, and that the backend has pods/portforward.';
const workerLog =
  "Ask the platform team for the log of that worker's pod on the host.";
const identity =
  'Restore a backup in the Backups tab, once any replacement of the identity Secret is deleted. Or ask the platform team to put the original back.';
const slowStore = 'Ask the platform team to check the speed of the store.';
const newHost =
  'Ask the platform team to mend the cause on the new host, and move again once the copy there is gone.';

/** What to do, by the reason of the condition Ready. The manual's troubleshooting page says more. */
export const adviceMessages = {
  ImagePullFailed:
    'Ask the platform team to correct the image in the config, or to give the profile a pull Secret.',
  PullSecretMissing:
    "Ask the platform team to create that Secret in the host's system namespace.",
  NoStorageClass:
    'Ask the platform team to create the storage class or mark a default. Or make the cluster again, with another profile or ephemeral storage.',
  VolumePending:
    "Ask the platform team to look at the host's volume provisioner.",
  VolumeGrowing: 'Ask the platform team why the host has not grown the volume.',
  VolumeNotExpandable:
    'Under Scale, set the datastore volume back to its former size.',
  DatastoreFull:
    'Delete objects in the cluster, or grow the datastore volume under Scale. Writes then resume by themselves.',
  DataLost:
    'Restore a backup in the Backups tab, or ask the platform team to put a volume with the data back.',
  MembersChanging: datastoreMembers,
  DatastoreUnreachable: datastoreMembers,
  NoServerAddress: 'Under Scale, go back to one server.',
  Unschedulable:
    'Ask the platform team for room on the host, or change to a smaller profile.',
  HostFull: 'Ask the platform team for room on the host.',
  NoRoomToRestart:
    'Ask the platform team for room on the host. An upgrade can be taken back under Upgrade.',
  HostPortTaken:
    'Change the exposure to NodePort, or ask the platform team for a profile with another apiPort.',
  LeaseRefused:
    'Delete that webhook or policy with kubectl, or leave Leases out of its rules.',
  SystemPodStarting: 'Look at that pod and its events in the Pods tab.',
  DnsStarting:
    'Look at the log of that pod, and at those of CoreDNS and kube-proxy, in the Pods tab.',
  CrashLoop:
    "Ask the platform team to check the profile's flags and memory limit.",
  ContainerNotCreated:
    'Ask the platform team to check the image and the profile.',
  PodMissing: 'Ask the platform team why the host does not create that pod.',
  NoNodeAddress:
    "Ask the platform team to set the host's exposure.nodeAddress in the config.",
  MissingPermission:
    'Ask the platform team to grant the backend that permission on the host.',
  NoLoadBalancerAddress:
    "Ask the platform team to check the host's load balancer, or change the exposure to NodePort.",
  ApiUnreachable:
    'Ask the platform team to let the backend reach the endpoint, or to give it pods/portforward.',
  NodeJoining: workerLog,
  NodeNotReady: workerLog,
  Draining: 'Wait, or relax the disruption budget that holds the pods.',
  AddonFailed:
    'Correct its values under Add-ons, or ask the platform team to correct its catalog entry.',
  InvalidSpec:
    'Correct that field, or ask the platform team to put back the config that the cluster uses.',
  NameTaken:
    'Two hosts have a cluster of this name. Ask the platform team to delete one.',
  Superseded:
    'It has been recovered on another host, so this copy is stopped. Ask the platform team to delete one of the two.',
  IdentityLost: identity,
  IdentityReplaced: identity,
  RotatedKeysLost:
    'Ask the platform team to put the Secret back, or choose Rotate keys under More actions.',
  DeletionProtected:
    'It was deleted on its host, and is no longer repaired. Save what you need, and then turn off Protection to let it go.',
  NamespaceDeleted:
    'The host is removing its keys and volumes. Delete the cluster, and make it again from a backup if it has one.',
  LaterLayout: 'Ask the platform team to upgrade the plugin again.',
  ForeignNamespace:
    "Ask the platform team to look at the cluster's object on the host.",
  BackupFailed:
    'Ask the platform team to mend the store or the datastore. An upgrade can go without its backup, under Schedule in the Backups tab, and a deletion with Delete without a backup.',
  BackupRefused:
    'Use another backup, or ask the platform team to put that key back in the config.',
  StoreUnavailable:
    'Ask the platform team to check the backup store, its settings and its rights.',
  RestoreFailed:
    "Use another backup if this one is damaged. Otherwise ask the platform team to check the restore pod's images, and the room on its node and volume.",
  BackingUp: slowStore,
  Restoring: slowStore,
  Stopping: "Ask the platform team to look at that pod's node.",
  ServersRestarted:
    'Ask the platform team to stop whatever scaled the servers up, and move again.',
  TargetUnavailable: 'Ask the platform team to make the new host reachable.',
  TargetPreparing: 'Ask the platform team what the new host is waiting for.',
  TargetStalled: newHost,
  TargetDeleted: newHost,
  RemovingSource:
    'The cluster has moved and serves. Ask the platform team to look at the delete on its former host.',
  HostUnreachable:
    'Ask the platform team to check the host. The cluster may still be serving, and the rest of this card is as last seen.',
  DeleteHeld:
    'Ask the platform team to free what the host is waiting for. The delete then finishes by itself.',
  Stalled:
    'It is tried again by itself. If this lasts, give this message to the platform team.',
} as const satisfies Partial<
  Record<Reason | 'HostUnreachable' | 'DeleteHeld' | 'Stalled', string>
>;
