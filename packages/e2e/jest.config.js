const context = process.env.EDGE_CLUSTER_CONTEXT;

const isFullRun = Boolean(process.env.EDGE_CLUSTER_FULL);

module.exports = {
  roots: ['<rootDir>/src'],
  testEnvironment: 'node',
  testMatch: ['**/*.{test,bench}.ts'],
  filter: '<rootDir>/jest.filter.js',
  runtime: '<rootDir>/../dev/src/jest/CachingRuntime.ts',
  testPathIgnorePatterns: [
    ...(context ? ['\\.sandbox\\.test\\.ts$'] : []),
    ...(isFullRun ? [] : ['\\.full\\.[^/]*test\\.ts$']),
  ],
  globalSetup: '<rootDir>/src/harness/globalSetup.ts',
  setupFilesAfterEnv: ['<rootDir>/src/harness/setup.ts'],
  // Above the harness's own deadlines, whose errors say what they waited for.
  testTimeout: 10 * 60_000,
  verbose: true,
  transform: {
    '\\.ts$': [
      require.resolve('@backstage/cli/config/jestSwcTransform'),
      { jsc: { parser: { syntax: 'typescript' }, target: 'es2023' } },
    ],
  },
};
