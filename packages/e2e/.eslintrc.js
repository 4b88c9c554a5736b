module.exports = require('@backstage/cli/config/eslint-factory')(__dirname, {
  rules: {
    'jest/expect-expect': ['error', { assertFunctionNames: ['expect*'] }],
  },
  overrides: [
    {
      // Some of the backend's unexported parts are tested here, where there is a real API server.
      files: ['src/support/backendInternals.ts'],
      rules: { '@backstage/no-relative-monorepo-imports': 'off' },
    },
  ],
});
