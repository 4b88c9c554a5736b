/** The Backstage packages that have two copies, which means that releases are mixed. */
export function findDuplicates(lockfile: string): string[] {
  const names = [
    ...lockfile.matchAll(/^ {2}resolution: "(@backstage\/[^@]+)@/gm),
  ].map(([, name]) => name);
  return [
    ...new Set(names.filter((name, index) => names.indexOf(name) !== index)),
  ];
}

/** A URL would tie installs to one registry. */
export function findLockfileProblems(lockfile: string): string[] {
  const urls = lockfile
    .split('\n')
    .flatMap((line, index) =>
      line.includes('://') ? [`line ${index + 1} holds a URL`] : [],
    );
  return [
    ...urls,
    ...findDuplicates(lockfile).map(
      name => `${name} has more than one version`,
    ),
  ];
}
