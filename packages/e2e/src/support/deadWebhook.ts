/** Refuses every write that the rule covers, since no Service answers for it. */
export function deadWebhook(
  name: string,
  rule: object = { apiGroups: ['*'], operations: ['*'], resources: ['*/*'] },
  matchConditions?: object[],
): object {
  return {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name },
    webhooks: [
      {
        name: `${name}.example.com`,
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        matchConditions,
        clientConfig: { service: { namespace: 'default', name: 'not-there' } },
        rules: [{ apiVersions: ['v1'], ...rule }],
      },
    ],
  };
}

export const LEASE_WEBHOOK = deadWebhook('leases', {
  apiGroups: ['coordination.k8s.io'],
  operations: ['CREATE', 'UPDATE'],
  resources: ['leases'],
});
