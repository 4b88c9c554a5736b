export const controlsMessages = {
  controls: {
    label: 'Controls',
    connect: 'Get kubeconfig',
    more: 'More actions',
    save: 'Save',
    savedWithWarnings: 'Saved, with warnings',
    failed: 'The request failed.',
    losses: {
      label: 'Losses',
      intro:
        'Nothing has changed yet, because this request would cause these losses:',
      accept: 'I accept these losses',
    },
    outdated: {
      text: 'Someone has changed this cluster since you opened the dialog, so nothing was saved.',
      hint: 'Load the present values, which replace your input, and make your change again.',
      reload: 'Load the present values',
    },
    safetyBackup: {
      asking: 'Asking whether a backup is taken first.',
      unknown: 'It is not known whether a backup is taken first.',
    },
    confirm: { label: 'Cluster name', hint: 'Type {{name}} to confirm.' },
    scale: {
      action: 'Scale',
      title: 'Scale {{name}}',
      description: 'Change at least one value.',
      workers: 'Workers',
      fixed: 'A fixed number',
      autoscale: 'Autoscale',
      most: 'At most {{max}}. Devices do not count.',
      barred:
        'The platform team has not allowed {{owner}} worker pods on {{host}}.',
      count: 'Worker count',
      min: 'Fewest workers',
      max: 'Most workers',
      servers: 'Servers',
      serversHint: 'Three outlast the loss of one.',
      ephemeral: 'Three need volumes, and this cluster has ephemeral storage.',
      size: 'Datastore volume',
      sizeHint: 'It can grow to {{max}}, and never shrink.',
    },
    upgrade: {
      takeBack: 'Take back',
      neverRan:
        'No server has run {{from}} yet, so the upgrade can be taken back.',
      action: 'Upgrade',
      title: 'Upgrade {{name}}',
      description:
        'From {{from}}. Servers restart, and then each worker in turn is drained and replaced. Devices are yours to upgrade. Once a server has run the new version, there is no downgrade.',
      version: 'New version',
      skips: '{{version}} (skips a minor version)',
      backup: 'A backup is taken first.',
      noBackup: 'No backup is taken first.',
      outage: 'With one server, the API is away while it restarts.',
      newest: 'No version after {{from}} is on offer.',
      allSkip:
        'Each version on offer after {{from}} is more than one minor version ahead of what the servers run.',
    },
    addons: {
      action: 'Add-ons',
      title: 'Add-ons of {{name}}',
      description: "An empty field keeps the platform team's value.",
      none: 'The platform team offers no add-ons for this distribution.',
      withdrawn: 'No longer on offer',
      removes:
        'Saving uninstalls {{names}}, unless another add-on depends on it.',
    },
    access: {
      action: 'Access',
      title: 'Access to {{name}}',
      description:
        'Who may look inside and get kubeconfigs, besides {{owner}}. The role edit needs namespaces; view without any covers all. Those who lose access lose their kubeconfigs.',
      entry: 'Entry {{position}}',
      subject: 'Group or user',
      namespaces: 'Namespaces',
      all: 'All',
      add: 'Add entry',
      remove: 'Remove entry {{position}}',
    },
    sleep: {
      action: 'Sleep',
      title: 'Put {{name}} to sleep?',
      description:
        'Its API and its workers stop until you wake it. Its data and its address are kept, and devices keep their pods running.',
      shared:
        'Its API and its pods stop until you wake it, and its URLs do not answer meanwhile. Its data, its volumes and its address are kept.',
      ephemeral:
        'A cluster with ephemeral storage cannot sleep, since its data goes with its pod.',
    },
    wake: { action: 'Wake', title: 'Wake {{name}}' },
    expiry: {
      action: 'Expiry',
      title: 'Expiry of {{name}}',
      present: 'It is set to expire on {{time}}.',
      none: 'It has no expiry.',
      mode: 'Expires',
      modes: { after: 'After a while', at: 'At a set time', never: 'Never' },
      maxLife:
        'A cluster of the profile {{profile}} lives at most {{maxLife}} from its creation.',
      ttl: 'Time from now',
      ttlHint: 'To save, enter a time such as 30m, 8h or 2 weeks.',
      badTtl:
        'Use weeks, days, hours, minutes and seconds in that order, such as 30m, 1d12h or 2 weeks.',
      time: 'Date and time',
      timeHint: 'To save, enter both a date and a time, in your time zone.',
    },
    protection: {
      action: 'Protection',
      title: 'Deletion protection of {{name}}',
      on: {
        action: 'Turn on',
        description:
          'While it is on, neither a delete nor an expiry removes the cluster.',
      },
      off: {
        action: 'Turn off',
        description:
          'Once it is off, a delete or an expiry removes the cluster.',
      },
    },
    move: {
      action: 'Move',
      title: 'Move {{name}}',
      description:
        'It leaves {{host}} with its data and its credentials. Its API is down for part of the move, which cannot be cancelled.',
      host: 'New host',
      hostname: 'Afterwards, point {{hostname}} at the new address.',
      noHostname:
        'It has no hostname, so afterwards you must get new kubeconfigs.',
      asleep: 'A sleeping cluster cannot be moved. Wake it first.',
      busy: 'A restore, a move or a rotation is running. Wait until it ends.',
      noHost: 'There is no other host to move to.',
      noStore:
        'A move needs a store for backups, and the platform team has set up none.',
      ephemeral: 'A cluster with ephemeral storage cannot be moved.',
    },
    rotate: {
      action: 'Rotate keys',
      title: 'Rotate the keys of {{name}}?',
      description:
        'Use this after a hostile admin or a stolen device. The data stays. The API is down for part of the rotation, which cannot be cancelled. Workers and their pods restart by themselves.',
      hint: 'First take away the access of anyone you no longer trust. Afterwards, look for what they installed, because their pods get new tokens like any other.',
      loss: 'Every kubeconfig, join token and certificate stops working, and each device must enrol again.',
      asleep:
        'The keys of a sleeping cluster cannot be rotated. Wake it first.',
      busy: 'A restore, a move or a rotation is running. Wait until it ends.',
    },
    delete: {
      action: 'Delete',
      title: 'Delete {{name}}?',
      description:
        'Any backups that it has are kept, and can bring it back from the fleet page.',
      wayBack:
        'The restore template brings back a deleted cluster from any of its backups.',
      loss: 'The cluster goes, with its workloads and their volumes.',
      protected:
        'Deletion protection is on. Turn it off first, with Protection under More actions.',
    },
    skipBackup: {
      action: 'Delete without a backup',
      title: 'Delete {{name}} without a backup?',
      description:
        'The deletion waits for a last backup, which keeps failing. Earlier backups are kept.',
      loss: 'All that was written since its last completed backup is lost for good.',
    },
  },
} as const;
