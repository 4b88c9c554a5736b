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
      host: 'Host',
      workers: 'Workers',
      storage: 'Storage',
      ephemeral: 'Ephemeral',
      age: 'Age',
      endpoint: 'Endpoint',
      noEndpoint: 'No address yet',
      copyEndpoint: 'Copy endpoint',
    },
    copied: 'Copied',
    table: {
      search: 'Search',
      namespace: 'Namespace',
      allNamespaces: 'All namespaces',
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
    },
    nodes: {
      title: 'Nodes',
      worker: 'Worker',
      device: 'Device',
      empty: {
        title: 'No nodes',
        hint: 'Pods need a node to run on. Workers appear here as they join.',
      },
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
    kubeconfig: {
      title: 'Kubeconfig',
      description:
        'A kubeconfig gives you admin access to {{name}} until it expires. It is personal, and is not stored: each download or copy issues a new one.',
      life: 'Valid for',
      days_one: '{{count}} day',
      days_other: '{{count}} days',
      hours_one: '{{count}} hour',
      hours_other: '{{count}} hours',
      minutes_one: '{{count}} minute',
      minutes_other: '{{count}} minutes',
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
  },
});
