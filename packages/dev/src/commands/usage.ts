export const usage = `Usage: ./dev COMMAND

  start                 Install what is missing, start the sandbox host, an S3 store and Backstage, print the URL
    --detach              Return once all is ready, and leave it running
    --context NAME        Use this kubeconfig context as the host: no sandbox, no root
    --exposure TYPE       The host's default for an API: LoadBalancer, NodePort or ClusterIP
    --hosts 2             Add a second sandbox host, named second
    --pool-size N         Keep N warm clusters in each of three pools. 1 in the sandbox, 0 with --context
    --pull                Fetch the real k3s for the sandbox, in place of the stand-in
  try                   Make a cluster of each distribution, run a pod in it and delete it, and report each stage
    --context, --exposure As for start
  stop                  Stop everything. Clusters and backups are kept
  restart-backend       Restart only the Backstage backend
    --kill                End it with SIGKILL
    --config FILE         Merge this config file last, until the next restart
    --wipe-database       Empty Backstage's database before it starts
  second-host ACTION    Change the second host beside a running stack. The backend reads its hosts at a restart
    start                 Start it, and add it to the config
    stop                  Stop it, and leave it in the config
    remove [--wipe]       Stop it, and take it out of the config. --wipe destroys its clusters
  device NAME           Switch on a machine in the sandbox that can join a cluster
    -- COMMAND            Run this on it as root, such as a join command in quotes
    --cloud-init FILE     Have cloud-init act on this file, as at a first boot
    --nat                 Put a new one behind its own NAT
    --version VERSION     Give a new one older Kubernetes programs, such as 1.33.4
    --uplink cut|restore  Lose all its packets, or stop losing them
    --reimage             Empty its disk first
    --off                 Switch it off and discard it
  pack DIR              Write a tarball of each plugin package, and the templates, for your own Backstage
  test [PART...]        Run the checks, or some of: format lint types api lockfile workflows unit integration e2e browser install
    --full                Add install and the slowest stories, and run the slow ones on both distributions
    --context, --exposure As for start
    -- ARG...             Pass the rest to jest
  bench                 Run the benchmarks. Takes the options of test
  help                  Show this
  PROGRAM [ARG...]      Run a program on the pinned toolchain: ./dev yarn tsc, ./dev kubectl get pods -A`;
