site_name: Edge Cluster
site_description: A k3s or Kubernetes cluster for each team, from Backstage
plugins:
  - techdocs-core
validation:
  omitted_files: warn
  anchors: warn
nav:
  - Start:
      - Quick start: index.md
      - Install: install.md
      - What has run: what-has-run.md
  - Use:
      - The portal: portal.md
      - Clusters: clusters.md
      - Nodes: nodes.md
      - Enrolment: enrolment.md
      - Device upgrades: device-upgrades.md
      - The fleet's devices: fleet.md
      - Shared nodes: shared-nodes.md
      - Add-ons: addons.md
      - Pipelines: pipelines.md
      - Helm releases: helm.md
      - GitOps: gitops.md
      - Backups: backups.md
      - Templates: templates.md
  - Operate:
      - Hosts: hosts.md
      - Security: security.md
      - Operations: operations.md
      - Troubleshooting: troubleshooting.md
  - Reference:
      - Configuration: configuration.md
      - API: api.md
      - Limits: limits.md
      - Backup format: backup-format.md
  - Contribute:
      - Architecture: architecture.md
      - The sandbox: sandbox.md
      - Performance: performance.md
