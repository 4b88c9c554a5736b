apiVersion: scaffolder.backstage.io/v1beta3
kind: Template
metadata:
  name: edge-cluster-preview
  title: Preview environment
  description: Deploy manifests to a throwaway cluster that deletes itself, and get a URL for each Ingress.
  tags: [kubernetes]
spec:
  owner: group:default/platform
  type: kubernetes-cluster
  EXPERIMENTAL_recovery:
    EXPERIMENTAL_strategy: startOver

  parameters:
    - title: Cluster
      required: [name, owner]
      properties:
        name:
          title: Name
          type: string
          description: Lower-case letters, digits and hyphens. It cannot be changed later.
          pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
          maxLength: 63
          ui:autofocus: true
          ui:field: EdgeClusterName
          ui:options:
            matchLabels: { purpose: preview }
        owner:
          title: Owner
          type: string
          description: A group that you belong to. Admins may name any.
          ui:field: EdgeClusterInput
          ui:options:
            checkAs: owner
            input: OwnerPicker
            catalogFilter:
              kind: Group
        ttl:
          title: Time to live
          type: string
          description: Such as 8h or 2 days. The cluster and all its data are then deleted.
          default: 8h
          ui:field: EdgeClusterInput
          ui:options: { checkAs: ttl }
        workerCount:
          title: Worker count
          type: integer
          description: Leave it empty for shared nodes, which give each Ingress a URL. An owner who may not have them gets one worker. With 0, no pod runs.
          minimum: 0
          ui:field: EdgeClusterWorkerCount
          ui:options: { checkAs: workers.count, preferShared: true }
        host:
          title: Host
          type: string
          ui:field: EdgeClusterHost
          ui:options:
            checkAs: host
            # What the step below adds to the request, for the form's dry run.
            preferShared: true
            checkWith: { storage: { ephemeral: true } }
        distribution:
          title: Distribution (k3s or Kubernetes)
          type: string
          description: Empty means k3s if it is on offer.
          enum: [k3s, kubernetes]
          ui:field: EdgeClusterInput
          ui:options: { checkAs: distribution }
          ui:backstage:
            review:
              name: Distribution
        version:
          title: Version
          type: string
          ui:field: EdgeClusterVersion
          ui:options: { checkAs: version }
      errorMessage:
        properties:
          name: Use up to 63 lower-case letters, digits and hyphens, starting and ending with a letter or digit

    - title: Manifests
      properties:
        # Anyone can read parameters, so the field puts the text in the secret manifests.
        manifestLines:
          title: Manifests
          type: integer
          description: YAML or JSON, of any number of objects. They are kept out of the task's parameters.
          minimum: 1
          default: 0
          ui:field: EdgeClusterManifests
          ui:backstage:
            review:
              name: Lines of manifests
      errorMessage:
        properties:
          manifestLines: Paste the manifests, as valid YAML or JSON

  secrets:
    schema:
      type: object
      required: [manifests]
      properties:
        manifests:
          type: string
          minLength: 1

  steps:
    - id: check
      name: Check the manifests
      action: edgeCluster:apply
      input:
        name: ${{ parameters.name }}
        # Without the `or`, the scaffolder takes the word "content" for a secret and masks it in errors.
        content: ${{ secrets.manifests or '' }}
        onlyCheck: true

    - id: create
      name: Create the cluster
      action: edgeCluster:create
      input:
        name: ${{ parameters.name }}
        owner: ${{ parameters.owner }}
        labels: { purpose: preview }
        # A second run deploys to the preview that the first one made, but to no other cluster of that name.
        ifExists: update
        matchLabels: { purpose: preview }
        host: ${{ parameters.host }}
        distribution: ${{ parameters.distribution }}
        version: ${{ parameters.version }}
        # A task that is started through the API gets none of the form's defaults.
        ttl: ${{ parameters.ttl or '8h' }}
        workers:
          count: ${{ parameters.workerCount }}
        preferShared: true
        # With shared nodes it has a volume, so that it can come from a warm pool, and can sleep.
        unlessShared:
          workers: { count: 1 }
          storage: { ephemeral: true }
        # A second run wakes a preview that sleeps.
        sleeping: false
        # The last step waits for that, so that the deployment need not.
        waitForEntity: false

    - id: deploy
      name: Deploy the manifests
      action: edgeCluster:apply
      input:
        name: ${{ parameters.name }}
        content: ${{ secrets.manifests or '' }}
        # A second run deletes what its manifests no longer have.
        inventory: preview
        failureNote: >-
          The cluster [${{ parameters.name }}](/catalog/${{ steps.create.output.entityRef | parseEntityRef | pick('namespace') }}/resource/${{ parameters.name }})
          is kept until it expires. Choose Start Over to deploy to it again.

    - id: catalog
      name: Wait for the catalog
      action: edgeCluster:wait
      input:
        name: ${{ parameters.name }}

  output:
    name: ${{ steps.create.output.name }}
    entityRef: ${{ steps.create.output.entityRef }}
    endpoint: ${{ steps.create.output.endpoint }}
    urls: ${{ steps.deploy.output.urls }}
    links:
      - if: ${{ steps.deploy.output.urls | length > 0 }}
        title: Open ${{ steps.deploy.output.urls[0].name }}
        icon: externalLink
        url: ${{ steps.deploy.output.urls[0].url }}
      - title: Open the cluster
        icon: catalog
        entityRef: ${{ steps.create.output.entityRef }}
    text:
      - if: ${{ steps.deploy.output.urls | length > 0 }}
        title: URLs
        content: |
          {% for item in steps.deploy.output.urls %}
          - `${{ item.namespace }}/${{ item.name }}`: <${{ item.url }}>
          {% endfor %}
    objects: ${{ steps.deploy.output.objects }}
