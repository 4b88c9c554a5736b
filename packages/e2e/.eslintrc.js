module.exports = require('@backstage/cli/config/eslint-factory')(__dirname, {
  rules: {
    'jest/expect-expect': [
      'error',
      { assertFunctionNames: ['expect*', '*.until'] },
    ],
  },
  overrides: [
    {
      // The rule knows that functions are called from tests, but not that methods are.
      files: [
        'src/bench/ParkedFleet.ts',
        'src/faults/Witness.ts',
        'src/integration/support/StepRig.ts',
        'src/support/BackendProcess.ts',
      ],
      rules: { 'jest/no-standalone-expect': 'off' },
    },
    {
      // Some of the backend's unexported parts are tested here, where there is a real API server.
      files: ['src/support/backendInternals.ts'],
      rules: { '@backstage/no-relative-monorepo-imports': 'off' },
    },
  ],
});
