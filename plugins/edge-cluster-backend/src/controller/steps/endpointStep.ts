import type { V1Service } from '@kubernetes/client-node';
import {
  apiAddresses,
  apiService,
  chooseNodeAddress,
} from '../../distributions/shared/apiService';
import { Kinds } from '../../kube/objects';
import { API_SERVICE } from '../../model/names';
import { withLatestWarning } from '../diagnose';
import { DONE, Step, StepContext, waiting } from '../Step';

async function nodeAddress({
  plan,
  objects,
  record,
}: StepContext): Promise<string | undefined> {
  if (plan.spec.exposure.type !== 'NodePort') {
    return undefined;
  }
  return (
    plan.host.exposure.nodeAddress ??
    chooseNodeAddress(await objects.nodes(), record.address?.host)
  );
}

export const endpointStep: Step = {
  condition: 'EndpointReady',
  needs: ['NamespaceReady'],
  async run(context) {
    const { plan, objects, record, found } = context;
    const existing = await objects.get<V1Service>(Kinds.Service, {
      name: API_SERVICE,
      namespace: plan.namespace,
    });
    const service = await objects.ensure<V1Service>(apiService(plan, existing));
    found.api = apiAddresses(plan, service, await nodeAddress(context));
    if (found.api) {
      record.endpoint = found.api.endpoint;
      record.address = found.api.dial;
      return DONE;
    }
    if (plan.spec.exposure.type === 'NodePort') {
      return waiting(
        'NoNodeAddress',
        "No node of the host has an address for the node port. Set the host's exposure.nodeAddress.",
      );
    }
    const message =
      `Waiting for the host's load balancer to give the Service ${plan.namespace}/${API_SERVICE} an address. ` +
      'A host without a load balancer needs NodePort or ClusterIP exposure.';
    return withLatestWarning(
      objects.client,
      service,
      waiting('NoLoadBalancerAddress', message),
    );
  },
};
