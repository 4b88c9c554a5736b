import type { NODE_ROUTES } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Handlers } from '../../api/routing/Handlers';
import type { JoinTokenService } from './devices/JoinTokenService';
import type { RetireService } from './devices/RetireService';

interface Services {
  joinTokens: JoinTokenService;
  retirements: RetireService;
}

export function nodeHandlers({
  joinTokens,
  retirements,
}: Services): Handlers<typeof NODE_ROUTES> {
  return {
    createJoinToken: ({ caller, name, body, options }) =>
      joinTokens.createToken(caller, name, body, options),
    listJoinTokens: ({ caller, name, query }) =>
      joinTokens.listTokens(caller, name, query),
    revokeJoinToken: ({ caller, name, id }) =>
      joinTokens.revokeToken(caller, name, id),
    retireNode: ({ caller, name, node, query }) =>
      retirements.retire(caller, name, node, query),
    uncordonNode: ({ caller, name, node }) =>
      retirements.uncordon(caller, name, node),
  };
}
