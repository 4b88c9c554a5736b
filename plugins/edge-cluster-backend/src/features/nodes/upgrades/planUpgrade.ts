import { ConflictError } from '@backstage/errors';
import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../../../config/readSettings';
import {
  DEVICE_SOFTWARE,
  type DeviceProgram,
} from '../../../distributions/deviceSoftware';
import { isOlder, minorOf } from '../../../model/versions';

type Config = Pick<Settings, 'distributions' | 'deviceUpgrades'>;
type Target = Pick<ClusterSpec, 'distribution' | 'version'>;

export interface Download
  extends Pick<DeviceProgram, 'name' | 'versionArgument'> {
  url: string;
  /** The pinned digest, or else the https URL of the file that holds it. */
  digest: string;
}

/** The version to install next. Neither kubeadm nor k3s supports skipping a minor version. */
export function nextVersion(
  { distributions }: Config,
  { distribution, version }: Target,
  from: string,
): string {
  const minor = minorOf(from) + 1;
  if (Number.isNaN(minor)) {
    throw new ConflictError('The device reports no version that is known.');
  }
  if (minorOf(version) <= minor) {
    return version;
  }
  const [newest] = distributions[distribution].versions
    .map(offered => offered.version)
    .filter(offered => minorOf(offered) === minor)
    .sort((a, b) => (isOlder(a, b) ? 1 : -1));
  if (!newest) {
    throw new ConflictError(
      `An upgrade cannot skip a minor version, and no v1.${minor} is on offer between ${from} and ${version}. Ask the platform team to offer one, or reimage the device.`,
    );
  }
  return newest;
}

/** What a device downloads for a version. Throws if it could not check a file. */
export function downloadsOf(
  { deviceUpgrades: { mirrors, digests } }: Config,
  { distribution, version }: Target,
  architecture: string,
): Download[] {
  const software = DEVICE_SOFTWARE[distribution];
  if (!software.architectures.includes(architecture)) {
    throw new ConflictError(
      `The distribution ${distribution} has no release for the device's architecture, "${architecture}".`,
    );
  }
  const mirror = mirrors[distribution];
  // S3 takes a plus sign in a path for a space.
  const urlOf = (file: string): string =>
    `${mirror}/${file.replace('+', '%2B')}`;
  return software
    .programs(version, architecture)
    .map(({ name, versionArgument, file, checksums }) => {
      const pinned = digests.find(digest => digest.file === file)?.sha256;
      if (!pinned && !mirror.startsWith('https:')) {
        throw new ConflictError(
          `The mirror uses plain HTTP, so its checksums are not trusted. Ask the platform team to add ${file} to deviceUpgrades.digests.`,
        );
      }
      const digest = pinned ?? urlOf(checksums);
      return { name, versionArgument, url: urlOf(file), digest };
    });
}
