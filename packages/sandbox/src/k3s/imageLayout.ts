/** All that the real image lacks is here, off PATH. k3s.sh names it too. */
export const standInDir = '/opt/stand-in';
export const standInImagesDir = `${standInDir}/images`;

export function upstreamProgram(name: string): string {
  return `${standInDir}/bin/${name}`;
}
