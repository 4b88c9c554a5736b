/** Runs k3s and exits with 1. k3s exits with 0 on a failure, and the kubelet would then keep no log lines. */
export function runK3s(command: string): string {
  return `${command} &
trap 'kill $!; wait $!; exit' TERM INT
wait $!
exit 1
`;
}
