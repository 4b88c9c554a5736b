import { hostAddresses } from '../host/addresses.ts';

export const chartPort = 8879;

const authority = `${hostAddresses.default.nodeAddress}:${chartPort}`;

/** The sandbox's charts, which the machine and each host's pods can reach. Each URL offers the same ones. */
export const chartRepository = {
  url: `http://${authority}/charts`,
  /** Needs `credentials`. */
  privateUrl: `http://${authority}/private`,
  /** Plain HTTP. */
  ociUrl: `oci://${authority}/charts`,
  /** Plain HTTP, and needs `credentials`. */
  privateOciUrl: `oci://${authority}/private`,
  credentials: { username: 'chart-reader', password: 'open-sesame-7f3a' },
  chart: 'hello',
  versions: ['1.0.0', '1.1.0'],
};
