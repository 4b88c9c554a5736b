import { basename, dirname, join } from 'node:path';

/** About how many seconds the slow files of packages/e2e/src take. A wrong or missing entry only makes for a worse order. */
const SECONDS: Record<string, number> = {
  'devices/upgrades': 900,
  'devices/joinAndRetire': 500,
  'browser/shops': 260,
  'lifecycle/highAvailability': 440,
  'access/rotateKeys': 630,
  'backups/faults': 360,
  'lifecycle/sleepAndCertificates': 310,
  'access/matrix': 290,
  'devices/tunnelToDevices': 300,
  'devices/tunnelToWorkers': 200,
  'devices/renewal': 170,
  'devices/workers': 240,
  'sharedNodes/story': 240,
  'browser/firstCluster': 240,
  'lifecycle/datastore': 210,
  'templates/pushes': 230,
  'controller/durability': 200,
  'faults/stalls': 200,
  'backups/restoreAndClone': 190,
  'lifecycle/randomChanges': 190,
  'controller/pools': 180,
  'browser/access': 180,
  'lifecycle/upgrades': 170,
  'browser/teamWork': 170,
  'integration/revocation': 170,
  'controller/hosts': 170,
  'devices/enrolment': 120,
  'integration/enrolment': 120,
  'integration/credentialSteps': 140,
  'integration/rotateKeys': 120,
  'sharedNodes/behaviours': 140,
  'isolation/tenants': 130,
  'faults/handDeletions': 120,
  'integration/fullHost': 100,
  'addons/releases': 110,
  'addons/sameAsHelm': 110,
  'addons/addons': 90,
  'integration/fleetDevices': 100,
  'integration/steps': 90,
  'integration/deviceUpgradeSteps': 70,
  'integration/deviceUpgrades': 60,
  'api/views': 90,
  'templates/create': 80,
  'integration/inventories': 80,
  'integration/manifests': 80,
  'integration/readReleases': 80,
  'integration/orphans': 80,
  'integration/sharedNodesSteps': 60,
  'integration/syncerPods': 60,
  'integration/syncerResources': 60,
  'integration/hostNotifications': 80,
  'templates/interruptions': 70,
  'integration/backupSteps': 70,
  'browser/addonForm': 70,
  'access/policy': 70,
  'access/markers': 70,
  'access/credentials': 60,
  'controller/hostObjects': 60,
};

function secondsOf(file: string): number {
  const usual = file.includes('.full.') ? 300 : 40;
  return SECONDS[join(dirname(file), basename(file).split('.')[0])] ?? usual;
}

/** A long file that started late would end the run with the other cores idle. */
export function longestFirst(a: string, b: string): number {
  return secondsOf(b) - secondsOf(a);
}
