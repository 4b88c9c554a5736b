/** A policy and its binding, which refuse the creation of a core resource unless each CEL expression holds. */
export function admissionPolicy(
  name: string,
  resource: string,
  validations: Array<{ expression: string; message?: string }>,
  failurePolicy: 'Fail' | 'Ignore' = 'Fail',
): object[] {
  const rule = {
    apiGroups: [''],
    apiVersions: ['v1'],
    operations: ['CREATE'],
    resources: [resource],
  };
  return [
    {
      kind: 'ValidatingAdmissionPolicy',
      spec: {
        failurePolicy,
        matchConstraints: { resourceRules: [rule] },
        validations,
      },
    },
    {
      kind: 'ValidatingAdmissionPolicyBinding',
      spec: { policyName: name, validationActions: ['Deny'] },
    },
  ].map(item => ({
    apiVersion: 'admissionregistration.k8s.io/v1',
    metadata: { name },
    ...item,
  }));
}
