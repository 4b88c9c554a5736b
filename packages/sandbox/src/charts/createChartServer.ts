import { createServer, type Server } from 'node:http';
import { sha256 } from '../common/files.ts';
import { chartRepository } from './chartRepository.ts';
import type { PackagedChart, PackagedCharts } from './packageCharts.ts';

interface File {
  type: string;
  body: Buffer;
}

type Route = [path: string, file: File];

function json(value: object, type = 'application/json'): File {
  return { type, body: Buffer.from(JSON.stringify(value)) };
}

function digestOf({ body }: File): string {
  return `sha256:${sha256(body)}`;
}

function descriptorOf(file: File): object {
  return {
    mediaType: file.type,
    digest: digestOf(file),
    size: file.body.length,
  };
}

function ociRoutes(
  base: string,
  { metadata, archive }: PackagedChart,
): Route[] {
  const config = json(metadata, 'application/vnd.cncf.helm.config.v1+json');
  const layer = {
    type: 'application/vnd.cncf.helm.chart.content.v1.tar+gzip',
    body: archive,
  };
  const mediaType = 'application/vnd.oci.image.manifest.v1+json';
  const manifest = json(
    {
      schemaVersion: 2,
      mediaType,
      config: descriptorOf(config),
      layers: [descriptorOf(layer)],
    },
    mediaType,
  );
  return [
    [`${base}/manifests/${metadata.version}`, manifest],
    [`${base}/manifests/${digestOf(manifest)}`, manifest],
    [`${base}/blobs/${digestOf(config)}`, config],
    [`${base}/blobs/${digestOf(layer)}`, layer],
  ];
}

function routesIn(folder: string, { index, charts }: PackagedCharts): Route[] {
  const name = `${folder}/${chartRepository.chart}`;
  const tags = charts.map(({ metadata }) => metadata.version);
  return [
    [`/${folder}/index.yaml`, { type: 'application/yaml', body: index }],
    [`/v2/${name}/tags/list`, json({ name, tags })],
    ...charts.flatMap((chart): Route[] => [
      [
        `/${folder}/${chart.fileName}`,
        { type: 'application/gzip', body: chart.archive },
      ],
      ...ociRoutes(`/v2/${name}`, chart),
    ]),
  ];
}

/** A read-only chart repository and OCI registry in one. */
export function createChartServer(packaged: PackagedCharts): Server {
  const files = new Map([
    ['/v2/', json({})],
    ...['charts', 'private'].flatMap(folder => routesIn(folder, packaged)),
  ]);
  const { username, password } = chartRepository.credentials;
  const authorization = `Basic ${btoa(`${username}:${password}`)}`;
  return createServer(({ method, url = '', headers }, response) => {
    const [path] = url.split('?');
    const file = files.get(path);
    const isPrivate = /^(\/v2)?\/private\//.test(path);
    if (isPrivate && headers.authorization !== authorization) {
      response.writeHead(401, { 'www-authenticate': 'Basic realm="charts"' });
      response.end();
    } else if (method !== 'GET' && method !== 'HEAD') {
      response.writeHead(405).end();
    } else if (!file) {
      response.writeHead(404).end();
    } else {
      response.writeHead(200, {
        'content-type': file.type,
        'content-length': file.body.length,
        'docker-content-digest': digestOf(file),
      });
      response.end(file.body);
    }
  });
}
