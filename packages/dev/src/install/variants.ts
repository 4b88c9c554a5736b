/** One way to run the fresh app. Paths start from its root. */
export interface Variant {
  title: string;
  /** The workspace under `packages` that holds the frontend. */
  frontend: string;
  config: string;
  backendEntry: string;
  /** In packages/e2e/src/install. */
  tests: string[];
}

export const NEW_SYSTEM: Variant = {
  title: 'the new frontend system',
  frontend: 'app',
  config: 'app-config.yaml',
  backendEntry: 'packages/backend/src/index.ts',
  tests: ['tarballs.test.ts', 'newSystem.test.ts'],
};

export const LEGACY: Variant = {
  title: 'the legacy frontend system, without signals or notifications',
  frontend: 'legacy',
  config: 'app-config.legacy.yaml',
  backendEntry: 'packages/backend/src/legacy.ts',
  tests: ['legacy.test.ts'],
};

export const VARIANTS: readonly Variant[] = [NEW_SYSTEM, LEGACY];
