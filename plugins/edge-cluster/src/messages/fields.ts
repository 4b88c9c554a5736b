export const fieldsMessages = {
  fields: {
    loading: 'Loading the choices',
    unavailable: 'The choices could not be loaded, so type one: {{reason}}',
    default: 'Default',
    defaultIs: 'Default ({{value}})',
    fromBackup: 'As in the backup',
    notOnOffer: '{{value}} (not on offer)',
    name: {
      checking: 'Checking the name',
      invalid: 'This is not a valid name.',
      free: 'This name is available.',
      reusable: 'This cluster exists already, and will be updated.',
      takenByCluster: 'Another cluster has this name.',
      takenInCatalog: 'Another resource in the catalog has this name.',
      unknown: 'The name could not be checked. You can still go on.',
    },
    refused: {
      owner:
        'You may not create a cluster for this owner. Choose a group that you belong to.',
      missing: 'There is no cluster of this name.',
      protected:
        'Deletion protection is on. Turn it off first, under More actions on the overview of the cluster.',
    },
    manifests: { noObject: 'These manifests hold no object.' },
    host: {
      noWorkers: 'This owner may not have worker pods on this host.',
      onlyShared:
        'This owner may have shared nodes on this host, but no worker pods.',
    },
    nodes: {
      shared: 'shared nodes',
      own: 'its own nodes',
      sharedChoice: "Shared nodes: pods run on the host's nodes",
      ownChoice: 'Its own nodes: workers, or devices that you add',
      noDevices:
        'With shared nodes, no device or worker can ever join this cluster.',
      barred:
        'This owner may not have shared nodes on this host. Choose another owner or host, or ask the platform team.',
    },
    workers: {
      shared: 'A new cluster of this owner gets shared nodes.',
      barred:
        'This owner may not have worker pods on this host. Choose another owner or host, ask the platform team, or enter 0, with which no pod runs.',
    },
    profile: { maxLife: 'Its clusters are deleted after at most {{life}}.' },
    addons: {
      none: 'No add-on is on offer for this distribution.',
      unavailable: 'The add-ons could not be loaded.',
      unsuited: 'Not on offer for this cluster, so untick it.',
      brings: 'Also installs {{names}}.',
      values: 'Values of {{name}}',
      unset: "Empty means the add-on's default.",
      text: 'Read as text.',
      unexpectedText:
        'Read as text, although its default is not. Write a number, true, false, a list or an object as JSON.',
      number: 'Read as a number. For text, put it in double quotes.',
      json: 'Read as JSON. For text, put it in double quotes.',
    },
    backup: {
      choose: 'Choose a backup',
      noCluster: "Enter the cluster's name first.",
      none: '{{cluster}} has no completed backup that you may see.',
      newestOnly: 'Only the newest {{shown}} are listed.',
      label: '{{time}}, {{reason}}, {{version}}',
    },
  },
} as const;
