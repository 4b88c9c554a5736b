import {
  clusterSpecInputSchema,
  dnsLabelSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { Kinds, Manifest, manifest } from '../kube/objects';
import {
  API_GROUP,
  API_VERSION,
  EDGE_CLUSTER,
  storedStatusSchema,
} from './EdgeCluster';

/** A structural schema. Rules that it cannot state are checked again by the reconciler. */
function structuralSchema(schema: z.ZodType): unknown {
  return z.toJSONSchema(schema, {
    target: 'openapi-3.0',
    override: ({ jsonSchema }) => {
      const others = jsonSchema.additionalProperties;
      // A CRD refuses the empty schema, and has its own way to say "anything".
      const takesAnything =
        typeof others === 'object' && Object.keys(others).length === 0;
      if (others === false || takesAnything) {
        delete jsonSchema.additionalProperties;
      }
      if (takesAnything) {
        jsonSchema['x-kubernetes-preserve-unknown-fields'] = true;
      }
    },
  });
}

function column(name: string, jsonPath: string, extra: object = {}): object {
  return { name, type: 'string', jsonPath, ...extra };
}

export function edgeClusterCrd(): Manifest {
  const { kind, plural } = EDGE_CLUSTER;
  const openAPIV3Schema = {
    type: 'object',
    description:
      'A Kubernetes cluster whose control plane runs as pods on this one.',
    required: ['spec'],
    properties: {
      metadata: {
        type: 'object',
        properties: { name: structuralSchema(dnsLabelSchema) },
      },
      spec: structuralSchema(clusterSpecInputSchema),
      status: structuralSchema(storedStatusSchema),
    },
  };
  return manifest(
    Kinds.CustomResourceDefinition,
    { name: `${plural}.${API_GROUP}` },
    {
      spec: {
        group: API_GROUP,
        scope: 'Namespaced',
        names: {
          kind,
          listKind: `${kind}List`,
          plural,
          singular: kind.toLowerCase(),
        },
        versions: [
          {
            name: API_VERSION,
            served: true,
            storage: true,
            subresources: { status: {} },
            additionalPrinterColumns: [
              column('Phase', '.status.phase'),
              column('Owner', '.spec.owner'),
              column('Version', '.spec.version'),
              column('Endpoint', '.status.endpoint'),
              column('Age', '.metadata.creationTimestamp', { type: 'date' }),
              column('Message', '.status.message', { priority: 1 }),
            ],
            schema: { openAPIV3Schema },
          },
        ],
      },
    },
  );
}
