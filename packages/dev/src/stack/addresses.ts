// app-config.yaml names the same addresses.
export const LOOPBACK = '127.0.0.1';
export const APP_PORT = 3000;
export const BACKEND_PORT = 7007;
export const APP_URL = `http://${LOOPBACK}:${APP_PORT}`;
export const BACKEND_URL = `http://${LOOPBACK}:${BACKEND_PORT}`;
