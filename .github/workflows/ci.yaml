name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  sandbox:
    name: Every check, on the sandbox
    runs-on: ubuntu-24.04
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - name: Run the checks
        run: sudo env "PATH=$PATH" CI=true ./dev test --full
      - name: Show the backend's log
        if: failure()
        run: sudo tail -n 500 .dev/logs/test-backend.log

  k3d:
    name: End to end, on k3d with the real images
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      # Built by `go install`, k3d knows no current k3s, so the image is named.
      - name: Create the host cluster
        run: |
          go install github.com/k3d-io/k3d/v5@v5.9.0
          k3d cluster create host --wait --timeout 5m \
            --image docker.io/rancher/k3s:v1.36.6-k3s1 \
            --k3s-arg '--disable=traefik@server:0'
      # The trial runs one cluster at a time, so it can use the default exposure.
      - name: Try the main job
        run: ./dev try --context k3d-host
      # k3d's load balancer gives every Service the node's one address, so tenants would clash on a port.
      - name: Run the end-to-end tests
        run: ./dev test e2e --full --context k3d-host --exposure NodePort
      - name: Show the backend's log and the host's events
        if: failure()
        run: |
          ./dev kubectl --context k3d-host get events --all-namespaces
          tail -n 500 .dev/logs/test-backend.log
