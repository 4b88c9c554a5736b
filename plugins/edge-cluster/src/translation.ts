import { createTranslationRef } from '@backstage/core-plugin-api/alpha';
import {
  CLUSTER_STAGES,
  EDGE_CLUSTER_PLUGIN_ID,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

const stageTitles = Object.fromEntries(
  CLUSTER_STAGES.map(stage => [stage.type, stage.title]),
) as {
  [Stage in (typeof CLUSTER_STAGES)[number] as Stage['type']]: Stage['title'];
};

/** All text of the plugin, but for what the backend and Kubernetes report. @public */
export const edgeClusterTranslationRef = createTranslationRef({
  id: EDGE_CLUSTER_PLUGIN_ID,
  messages: {
    states: {
      loading: 'Loading',
      stale: 'Could not refresh. This is how it was at {{time}}.',
      notReady: 'Cluster phase: {{phase}}.',
      provisioning: {
        title: 'The cluster is still provisioning',
        hint: 'This page fills in by itself once its API is up.',
      },
      asleep: {
        title: 'The cluster is asleep',
        hint: 'Its data and its address are kept. To wake it, an owner can set sleeping to false, with the REST API or the edgeCluster:update action.',
      },
      apiDown: {
        title: "The cluster's API is not up",
        hint: 'This page fills in by itself once it is.',
      },
      forbidden: {
        title: 'You do not have access to this cluster',
        hint: 'Ask its owner or a platform admin.',
      },
      signedOut: {
        title: 'Your session has ended',
        hint: 'Reload the page to sign in again.',
      },
      unreachable: {
        title: 'The cluster cannot be reached',
        hint: 'This page keeps trying.',
      },
      gone: {
        title: 'This cluster does not exist',
        hint: "It was deleted, or this entity's annotation names the wrong cluster.",
      },
      failed: {
        title: 'The cluster has failed',
        hint: 'It is tried again, and recovers once the cause is fixed.',
      },
      deleting: {
        title: 'The cluster is being deleted',
        hint: 'It leaves the catalog once all of its parts are gone.',
      },
      unexpected: {
        title: 'The request failed',
        hint: 'This page keeps trying.',
      },
    },
    restricted: {
      noInspect: {
        title: 'You may not look inside this cluster',
        hint: 'Ask its owner or a platform admin for access.',
      },
      namespacesOnly: {
        title: 'Your access covers some namespaces only',
        hint: 'Nodes belong to the whole cluster. The Pods and Services tabs show what is in your namespaces.',
      },
      noKubeconfig: {
        title: 'You may not get a kubeconfig for this cluster',
        hint: 'Ask its owner or a platform admin for access.',
      },
    },
    stages: {
      label: 'Stages',
      done: 'Done',
      working: 'In progress',
      blocked: 'Blocked',
      waiting: 'Waiting',
      titles: stageTitles,
    },
    overview: {
      title: 'Edge cluster',
      distribution: 'Distribution',
      version: 'Version',
      upgrading: 'Upgrading',
      upgradeWaits: 'Upgrades when it wakes',
      host: 'Host',
      servers: 'Servers',
      asleep: 'Asleep',
      workers: 'Workers',
      someReady: '{{ready}} of {{desired}} ready',
      autoscale: 'Autoscales, {{min}} to {{max}}',
      addons: 'Add-ons',
      running: '{{phase}}, running',
      notRunning: '{{phase}}, not running',
      storage: 'Storage',
      ephemeral: 'Ephemeral',
      datastore: 'Datastore: {{size}} of {{quota}}',
      age: 'Age',
      expires: 'Expires',
      never: 'Never',
      certificates: 'Certificates expire',
      renewal: 'Renewal is due {{renewal}}. The CA lasts until {{ca}}.',
      endpoint: 'Endpoint',
      noEndpoint: 'No address yet',
      copyEndpoint: 'Copy endpoint',
      deletionProtection: 'Deletion protection',
      on: 'On',
      off: 'Off',
      lastBackup: 'Last backup',
      noBackup: 'None',
      nextBackup: 'Next backup',
      notScheduled: 'Not scheduled',
      schedule: 'Schedule: {{schedule}} (UTC)',
      access: 'Access list',
      roleIn: '{{role}} in {{namespaces}}',
      changes: 'Recent changes',
      noChanges: 'None on record',
      changesFailed: 'They could not be loaded. {{cause}}',
    },
    operation: {
      Restore: {
        Running: 'A restore has been running since {{time}}.',
        Completed: 'A restore completed on {{time}}.',
        Failed: 'A restore failed on {{time}}.',
      },
      Move: {
        Running: 'A move to {{host}} has been running since {{time}}.',
        Completed: 'A move to {{host}} completed on {{time}}.',
        Failed: 'A move to {{host}} failed on {{time}}.',
      },
      downtime: 'The API was down for {{downtime}}.',
    },
    expiry: {
      soon: 'This cluster expires in {{left}}.',
      past: 'This cluster has expired.',
      unprotected:
        'Expiry deletes it with all its data. To keep it, an owner can set a new ttl or expiresAt.',
      protected:
        'Deletion protection keeps it. Once that is off, an expired cluster is deleted with all its data.',
    },
    copied: 'Copied',
    dialog: { cancel: 'Cancel', done: 'Done' },
    life: {
      label: 'Valid for',
      days_one: '{{count}} day',
      days_other: '{{count}} days',
      hours_one: '{{count}} hour',
      hours_other: '{{count}} hours',
      minutes_one: '{{count}} minute',
      minutes_other: '{{count}} minutes',
    },
    table: {
      search: 'Search',
      namespace: 'Namespace',
      allNamespaces: 'All namespaces',
      yourNamespaces: 'All of yours',
      badNamespace: 'Not a namespace name',
      noMatch: {
        title: 'Nothing matches',
        hint: 'Change the search or the filter.',
      },
      rowsPerPage: 'Rows per page',
      range: '{{from}}–{{to}} of {{total}}',
      previousPage: 'Previous page',
      nextPage: 'Next page',
    },
    columns: {
      name: 'Name',
      namespace: 'Namespace',
      status: 'Status',
      age: 'Age',
      type: 'Type',
      roles: 'Roles',
      version: 'Version',
      internalIp: 'Internal IP',
      system: 'System',
      ready: 'Ready',
      restarts: 'Restarts',
      node: 'Node',
      ip: 'IP',
      clusterIp: 'Cluster IP',
      externalAddresses: 'External address',
      ports: 'Ports',
      actions: 'Actions',
    },
    nodes: {
      title: 'Nodes',
      worker: 'Worker',
      device: 'Device',
      lag: {
        patch: 'Older patch than the servers',
        minor: 'Older minor than the servers',
        unsupported: 'Too old for the servers',
      },
      empty: {
        title: 'No nodes',
        hint: 'Pods need a node to run on. Choose Add device to join a machine. Workers appear here by themselves.',
        readOnlyHint: 'Workers and devices appear here as they join.',
      },
    },
    addDevice: {
      title: 'Add device',
      description:
        'Get a command that makes a Linux machine a node of {{name}}.',
      nodeName: {
        label: 'Node name',
        hint: "Optional. Defaults to the device's hostname.",
      },
      nodeIp: {
        label: 'Node IP',
        hint: "Optional. Defaults to the address of the device's default route.",
      },
      labels: {
        label: 'Labels',
        hint: 'Optional. Such as floor=1, lane=2',
        invalid:
          'Write each label once, as key=value, with commas between them.',
      },
      submit: 'Get command',
      failed: 'No command was issued.',
      run: 'Run this as root on the device:',
      copy: 'Copy command',
      expires:
        'Anyone who has it can join a machine until {{time}}. It is not stored, and is not shown again.',
    },
    credentials: {
      id: 'ID',
      expires: 'Expires',
      revoke: 'Revoke',
      revokeOne: 'Revoke {{id}}',
    },
    joinTokens: {
      title: 'Join tokens',
      hint: 'Devices can join with these until they expire. Revoking one does not affect the nodes that have joined.',
      description: 'Description',
      createdBy: 'Created by',
      failed: 'The token was not revoked.',
    },
    retire: {
      action: 'Retire',
      actionOn: 'Retire {{node}}',
      title: 'Retire {{node}}?',
      description:
        'Its pods are evicted, and the node is removed from the cluster. Nothing is uninstalled from the device: switch it off or wipe it, or it may register again.',
      working: 'Waiting for its pods to leave.',
      failed: 'The node was not retired.',
      again: 'Try again',
      force: 'Force',
      forceHint:
        'Force removes the node whatever the disruption budgets say, which may interrupt those workloads.',
      retired: '{{node}} is retired',
      abandoned: 'These pods had not stopped, and may still run on the device:',
    },
    pods: {
      title: 'Pods',
      empty: {
        title: 'No pods',
        hint: 'Get a kubeconfig and deploy something with kubectl.',
      },
    },
    services: {
      title: 'Services',
      empty: {
        title: 'No services',
        hint: 'Services appear here as they are created.',
      },
    },
    roles: {
      label: 'Role',
      adminHint: 'Does anything, in the whole cluster.',
      editHint: 'Changes workloads and reads Secrets, in some namespaces.',
      viewHint: 'Reads most objects, but no Secrets. Changes nothing.',
    },
    kubeconfig: {
      title: 'Kubeconfig',
      description:
        'A kubeconfig gives you access to {{name}} until it expires or is revoked. It is personal, and is not stored: each download or copy issues a new one.',
      namespaces: {
        label: 'Namespaces',
        editHint: 'Ones that exist, with commas between them.',
        viewHint: 'Optional, with commas between them. Empty means all.',
        required: 'Choose at least one namespace.',
        invalid:
          'A namespace has up to 63 lower-case letters, digits and hyphens.',
        system: 'In a system namespace, edit would equal admin.',
      },
      download: 'Download',
      copy: 'Copy',
      downloaded: 'Downloaded {{file}}. It expires on {{time}}.',
      copied: 'Copied. Save it as {{file}}. It expires on {{time}}.',
      copyRefused: 'The browser did not allow the copy. Use Download instead.',
      failed: 'No kubeconfig was issued.',
      usage: 'How to use it',
      usageHint: 'In the folder that holds the file:',
      copyCommands: 'Copy commands',
    },
    oidc: {
      title: 'Sign in with your company account',
      description:
        'This kubeconfig holds no secret and does not expire: kubectl signs you in through the browser. It needs the kubectl plugin oidc-login.',
      download: 'Download for single sign-on',
      failed: 'The kubeconfig was not downloaded.',
    },
    issued: {
      title: 'Issued kubeconfigs',
      everyonesHint:
        "Everyone's kubeconfigs that still work. A revoked one stops within seconds.",
      ownHint:
        'Your kubeconfigs that still work. A revoked one stops within seconds.',
      issuedTo: 'Issued to',
      failed: 'The kubeconfig was not revoked.',
    },
    revokeAll: {
      action: 'Revoke all',
      title: 'Revoke all kubeconfigs of {{name}}?',
      description:
        'They all stop working, those of other people and of pipelines too. Whoever has access can get a new one. Anything that a holder made in the cluster stays, including other credentials.',
      failed: 'Some kubeconfigs may still work.',
    },
  },
});
