/** Shell lines that run k3s. It exits with 0 when a part of it fails, and the kubelet keeps the last log lines only of a failure. */
export function runK3s(command: string): string {
  return `${command} &
trap 'kill $!; wait $!; exit' TERM INT
wait $!
exit 1
`;
}
