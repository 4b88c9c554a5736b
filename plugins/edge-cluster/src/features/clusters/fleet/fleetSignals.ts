import { FLEET_SIGNAL_CHANNEL } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Signals } from '../../../hooks/useSignals';

export const fleetSignals: Signals = { channel: FLEET_SIGNAL_CHANNEL };
