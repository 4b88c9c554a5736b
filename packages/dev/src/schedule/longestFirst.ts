import { basename, dirname, join } from 'node:path';

/** About how many seconds the slow files of packages/e2e/src take. A wrong or missing entry only makes for a worse order. */
const SECONDS: Record<string, number> = {
  'devices/joinAndRetire': 370,
  'lifecycle/highAvailability': 280,
  'lifecycle/sleepAndCertificates': 260,
  'backups/faults': 250,
  'browser/firstCluster': 240,
  'browser/access': 240,
  'browser/teamWork': 220,
  'access/matrix': 210,
  'lifecycle/datastore': 200,
  'faults/stalls': 180,
  'controller/pools': 160,
  'controller/durability': 140,
  'devices/workers': 140,
  'backups/restoreAndClone': 130,
  'lifecycle/randomChanges': 130,
  'lifecycle/upgrades': 120,
  'controller/hosts': 120,
  'browser/addonForm': 110,
  'api/views': 110,
  'integration/fullHost': 110,
  'integration/revocation': 110,
  'faults/handDeletions': 100,
  'isolation/tenants': 90,
  'addons/addons': 80,
  'addons/pipelines': 80,
  'integration/steps': 80,
  'templates/interruptions': 70,
  'access/kubernetesPlugin': 60,
  'access/policy': 60,
  'templates/create': 60,
};

function secondsOf(file: string): number {
  const usual = file.includes('.full.') ? 300 : 40;
  return SECONDS[join(dirname(file), basename(file).split('.')[0])] ?? usual;
}

/** A long file that started late would end the run with the other cores idle. */
export function longestFirst(a: string, b: string): number {
  return secondsOf(b) - secondsOf(a);
}
