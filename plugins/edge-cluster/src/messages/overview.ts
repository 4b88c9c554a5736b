import { CLUSTER_STAGES } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { adviceMessages } from './advice';

const stageTitles = Object.fromEntries(
  CLUSTER_STAGES.map(stage => [stage.type, stage.title]),
) as {
  [Stage in (typeof CLUSTER_STAGES)[number] as Stage['type']]: Stage['title'];
};

export const overviewMessages = {
  advice: adviceMessages,
  stages: {
    label: 'Stages',
    timeline: 'Timeline',
    timelineWithTotal: 'Timeline: first up {{total}} after its creation',
    instant: '<1s',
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
    supportEnds: 'Supported until {{day}}',
    supportEnded: 'No security fixes since {{day}}',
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
    daily: 'Daily',
    noStore: {
      title: 'Nothing is backed up',
      hint: 'The platform team has set up no store.',
    },
    schedule: 'Schedule: {{schedule}} (UTC)',
    access: 'Access list',
    roleIn: '{{role}} in {{namespaces}}',
    changes: 'Recent changes',
    noChanges: 'None on record',
    events: 'Recent events',
    noEvents: 'None lately',
    objectIn: '{{object}} in {{namespace}}',
    notLoaded: 'Could not be loaded. {{cause}}',
    stale: 'This is {{age}} old. {{cause}}',
    noPermissions:
      'What you may do here could not be loaded, so the controls, capacity and events are missing.',
    advice: 'What to do: {{advice}}',
    capacity: {
      title: 'Requests against capacity',
      none: 'There is no node to run pods on.',
      cpu: { label: 'CPU', use: '{{requested}} of {{allocatable}} cores' },
      memory: { label: 'Memory', use: '{{requested}} of {{allocatable}}' },
      pods: { label: 'Pods', use: '{{requested}} of {{allocatable}}' },
    },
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
      'Expiry deletes it. To keep it, an owner can change its expiry.',
    protected:
      'Deletion protection keeps it. Once that is off, an expired cluster is deleted.',
  },
  copied: 'Copied',
} as const;
