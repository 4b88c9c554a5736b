import type { Tenant } from '../Tenant';

/** Something that Kubernetes promises. Behaviours run side by side, so each changes only its own objects. */
export interface Behaviour {
  title: string;
  /** Applied before `observe` is called. */
  given?: object[];
  observe(tenant: Tenant): Promise<unknown>;
  /** What a cluster with a worker shows. */
  expected: unknown;
  /** What shared nodes show, where that differs. The manual must then list the title. */
  onSharedNodes?: unknown;
  /** Why the sandbox cannot show it on a worker. `expected` is then what Kubernetes documents. */
  unseenOnWorker?: string;
}

export const NO_NODE_JS =
  "It needs Node.js for TLS, and the sandbox's workers carry no such image.";
