import { inRepo } from '../system/paths.ts';
import { APP_PORT, LOOPBACK } from './addresses.ts';
import { createAppServer } from './createAppServer.ts';

createAppServer(inRepo('packages/app/dist')).listen(APP_PORT, LOOPBACK);
