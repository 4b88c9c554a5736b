# The example Backstage. `./dev start` adds app-config.guest.yaml, and a generated file with the host.
# Paths start from packages/backend.
app:
  title: Edge Cluster
  baseUrl: http://127.0.0.1:3000
  listen:
    host: 127.0.0.1
  disableStaticFallbackCache: true

organization:
  name: Example

backend:
  baseUrl: http://127.0.0.1:7007
  listen:
    host: 127.0.0.1
    port: 7007
  cors:
    origin: [http://127.0.0.1:3000, http://localhost:3000]
    methods: [GET, HEAD, PATCH, POST, PUT, DELETE]
    credentials: true
  database:
    client: better-sqlite3
    connection:
      directory: ../../.dev/database
  actions:
    # The plugins whose actions MCP clients get.
    pluginSources: [edge-cluster]

permission:
  enabled: true

scaffolder:
  # A task that a restart cut short carries on.
  taskRecovery:
    enabled: true
    staleTimeout: { seconds: 10 }

catalog:
  stitchingStrategy:
    pollingInterval: { milliseconds: 250 }
  locations:
    - type: file
      target: ../../templates/all.yaml
      rules:
        - allow: [Location, Template]

edgeCluster:
  profiles:
    default: {}
    small:
      description: Less memory, for a little more processor time
      gcPercent: 25
      resources:
        server:
          requests: { cpu: 100m, memory: 256Mi }
