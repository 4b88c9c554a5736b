export const backupsMessages = {
  backups: {
    title: 'Backups',
    take: 'Take backup',
    notTaken: 'No backup was started.',
    about:
      "A backup holds the cluster's objects, but not its workloads' volumes.",
    noCluster: 'The cluster could not be read, so only the list is on offer.',
    asleep: 'The cluster is asleep. Wake it to take or restore a backup.',
    noStore: {
      title: 'Backups are not set up',
      hint: 'Ask the platform team for a store. Backups, restores, clones and moves all need one.',
    },
    empty: {
      title: 'No backups',
      hint: 'Those taken on request, on a schedule, and before an upgrade or a restore appear here.',
    },
    columns: { taken: 'Taken', reason: 'Reason', size: 'Size' },
    reasons: {
      OnDemand: 'On request',
      Scheduled: 'Scheduled',
      Upgrade: 'Before an upgrade',
      Move: 'For a move',
      Restore: 'Before a restore',
      Delete: 'Before a delete',
      Expiry: 'Before its expiry',
    },
    keptUntil: 'Kept until {{time}}',
    schedule: {
      action: 'Schedule',
      title: 'Backup schedule of {{name}}',
      none: 'No schedule.',
      daily: 'Backed up daily. Keeps the newest {{keep}}.',
      some: 'Schedule: {{schedule}}. Keeps the newest {{keep}}.',
      fact: 'Schedule: {{schedule}}',
      next: 'The next is due on {{time}}.',
      kind: 'Back up',
      kinds: {
        daily: 'Daily (the default)',
        own: 'On a schedule of its own',
        never: 'Never',
      },
      cron: 'Cron schedule',
      cronHint:
        'Such as 0 3 * * *, @weekly or @every 6h. Times are in UTC, unless you begin with a zone: CRON_TZ=Europe/Oslo 0 3 * * *.',
      keep: 'Backups to keep',
      keepHint:
        'This many scheduled ones, and as many from upgrades and from moves. Older ones are deleted after the next backup. Those taken on request stay.',
      beforeUpgrade: 'Back up before an upgrade',
    },
    restore: {
      action: 'Restore',
      one: 'Restore {{id}}',
      title: 'Restore {{name}}?',
      description:
        'It goes back to the backup of {{time}}. Its API is down for part of the restore, which cannot be cancelled.',
      loss: 'The present data is replaced, and every kubeconfig and join token is revoked.',
      skipBackup: 'Restore without a backup of the present data',
      ephemeral:
        'A cluster with ephemeral storage has no volume to restore to. Clone the backup instead.',
    },
    clone: {
      action: 'Clone',
      one: 'Clone {{id}}',
      title: 'Clone {{name}}',
      description:
        'Makes a new cluster from the backup of {{time}}. It has new credentials, none of the devices, and no workers unless you ask.',
      name: 'Name of the clone',
      nameHint:
        'Use up to 63 lower-case letters, digits and hyphens, with no hyphen at either end.',
      owner: 'Owner',
      ownerHint: 'A group or user, such as group:default/retail.',
      warning: 'Workloads keep their Secrets and PersistentVolume objects.',
      warningDetail:
        "On the clone's workers, they act on the same outside databases, accounts and disks as the source's.",
      withWorkers: 'Start with the same workers as {{name}}',
      sharedDescription:
        'Makes a new cluster from the backup of {{time}}. It has new credentials, and shared nodes like its source.',
      sharedWarning: 'Workloads start at once, and keep their Secrets.',
      sharedWarningDetail:
        "They act on the same outside databases and accounts as the source's. Their volumes start empty, and their Ingresses get new URLs.",
      started: '{{name}} is being created',
      startedHint: 'Its page appears in the catalog within a few seconds.',
      open: 'Open {{name}}',
    },
    delete: {
      action: 'Delete',
      one: 'Delete {{id}}',
      title: 'Delete a backup of {{name}}?',
      description: 'It is {{id}}, taken on {{time}}.',
      loss: 'The backup leaves the store for good. The cluster is not touched.',
    },
  },
} as const;
