/** A URL would tie installs to one registry. Two copies of a Backstage package mean that releases are mixed. */
export function findLockfileProblems(lockfile: string): string[] {
  const urls = lockfile
    .split('\n')
    .flatMap((line, index) =>
      line.includes('://') ? [`line ${index + 1} holds a URL`] : [],
    );
  const names = [
    ...lockfile.matchAll(/^ {2}resolution: "(@backstage\/[^@]+)@/gm),
  ].map(([, name]) => name);
  const duplicated = new Set(
    names.filter((name, index) => names.indexOf(name) !== index),
  );
  return [
    ...urls,
    ...[...duplicated].map(name => `${name} has more than one version`),
  ];
}
