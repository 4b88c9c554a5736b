// app-config.yaml names the same addresses.
export const LOOPBACK = '127.0.0.1';
export const APP_PORT = 3000;
export const BACKEND_PORT = 7007;
export const APP_URL = `http://${LOOPBACK}:${APP_PORT}`;

/** How long a server keeps an idle connection. With Node's 5 s, a busy server closes one that its client is about to reuse. */
export const KEEP_ALIVE_MS = 3_600_000;

/** The first port of the backends that test files have to themselves. */
export const TEST_BACKEND_PORT = 7301;

export function backendUrl(port: number = BACKEND_PORT): string {
  return `http://${LOOPBACK}:${port}`;
}

/** The install check's Backstage, whose backend also serves its frontend. */
export const FRESH_APP_PORT = 7107;
export const FRESH_APP_URL = `http://${LOOPBACK}:${FRESH_APP_PORT}`;

/** SeaweedFS is four servers, each with an HTTP port and a gRPC port. */
export const STORE_PORTS = {
  s3: { http: 7010, grpc: 7011 },
  master: { http: 7012, grpc: 7013 },
  volume: { http: 7014, grpc: 7015 },
  filer: { http: 7016, grpc: 7017 },
};
export const STORE_URL = `http://${LOOPBACK}:${STORE_PORTS.s3.http}`;
