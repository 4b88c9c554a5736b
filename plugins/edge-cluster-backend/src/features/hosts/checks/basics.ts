import { dnsServices } from '../../../hosts/HostFacts';
import { minorOf } from '../../../model/versions';
import {
  fail,
  pass,
  unreadable,
  warn,
  type Candidate,
  type Verdict,
} from './Check';

// Sidecar containers are on by default from this minor version, and admission policies from the next.
const OLDEST_MINOR = 29;

export function checkVersion({ facts: { version } }: Candidate): Verdict {
  const minor = minorOf(version);
  if (minor < OLDEST_MINOR) {
    const wanted = `v1.${OLDEST_MINOR + 1}`;
    return fail(`The host runs ${version}. Upgrade it to ${wanted} or later.`);
  }
  return minor === OLDEST_MINOR
    ? warn(
        `The host runs ${version}, which cannot enforce deploy/admission-policy.yaml. Upgrade it.`,
      )
    : pass(`The host runs ${version}.`);
}

export function checkStorage({ facts, spec, profile }: Candidate): Verdict {
  const { storageClasses } = facts;
  const wanted = profile.storageClassName;
  if (spec.storage.ephemeral) {
    return pass('Ephemeral storage needs no volume.');
  }
  if (!storageClasses) {
    return unreadable('storage classes');
  }
  const found = storageClasses.find(({ name, isDefault }) =>
    wanted ? name === wanted : isDefault,
  );
  if (found) {
    return pass(`Volumes come from the storage class "${found.name}".`);
  }
  const names = storageClasses.map(({ name }) => name).join(', ') || 'none';
  return fail(
    wanted
      ? `The host has no storage class "${wanted}" (it has: ${names}). Make that class, or change storageClassName in the profile "${spec.profile}".`
      : `The host has no default storage class (it has: ${names}). Mark one as the default, set storageClassName in the profile "${spec.profile}", or use ephemeral storage.`,
  );
}

export function checkDns({ host, facts }: Candidate): Verdict {
  const { services, pods } = facts;
  const { enabled, dns } = host.config.networkPolicies;
  if (!services || !pods) {
    return unreadable('Services and pods');
  }
  const servers = pods.filter(({ app }) => app === 'kube-dns');
  if (servers.length > 0 && !servers.some(({ isReady }) => isReady)) {
    return fail(
      `No DNS pod of the host is ready, so servers cannot find their datastore. Look at the pods labelled k8s-app=kube-dns in ${servers[0].namespace}.`,
    );
  }
  if (!enabled) {
    return pass('Network policies are off, so nothing holds lookups back.');
  }
  const namesRange = dns.some(({ cidr }) => cidr);
  if (!namesRange && pods.some(({ app }) => app === 'node-local-dns')) {
    return warn(
      'The host has a DNS cache on each node, which network policies close to clusters. Add its address to networkPolicies.dns, such as { cidr: 169.254.20.10/32 }.',
    );
  }
  const [open] = dnsServices(facts, host.config);
  if (open) {
    return pass(
      `Clusters may reach the Service ${open.namespace}/${open.name}.`,
    );
  }
  return namesRange
    ? pass('Clusters may reach the addresses in networkPolicies.dns.')
    : warn(
        "No DNS Service is in a namespace that networkPolicies.dns names. Add the namespace or the address of the host's DNS there.",
      );
}
