import {
  dnsLabelSchema,
  isSystemNamespace,
  type ClusterPermissions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

/** A role that the user may get, and where. */
export type Offer = ClusterPermissions['kubeconfigs'][number];

/** What the user has entered. An offer with namespaces uses `unticked`, and any other `text`. */
export interface NamespaceInput {
  text: string;
  /** The unticked names are stored, so that every namespace on offer starts out ticked. */
  unticked: string[];
}

export interface NamespaceChoice {
  /** Absent for all, and when there is a problem. */
  namespaces?: string[];
  problem?: 'required' | 'invalid' | 'system';
}

/** The namespaces to ask for, or why the input names none that the role can have. */
export function chooseNamespaces(
  offer: Offer,
  input: NamespaceInput,
): NamespaceChoice {
  if (offer.role === 'admin') {
    return {};
  }
  const namespaces = offer.namespaces
    ? offer.namespaces.filter(name => !input.unticked.includes(name))
    : [...new Set(input.text.split(/[\s,]+/).filter(Boolean))];
  if (namespaces.length === 0) {
    const meansAll = offer.role === 'view' && !offer.namespaces;
    return meansAll ? {} : { problem: 'required' };
  }
  if (namespaces.some(name => !dnsLabelSchema.safeParse(name).success)) {
    return { problem: 'invalid' };
  }
  return offer.role === 'edit' && namespaces.some(isSystemNamespace)
    ? { problem: 'system' }
    : { namespaces };
}
