const base = require('./jest.config.js');

const [transformer, options] = base.transform['\\.ts$'];

module.exports = {
  ...base,
  setupFiles: ['<rootDir>/src/integration/support/describeStack.ts'],
  setupFilesAfterEnv: ['<rootDir>/src/integration/support/setup.ts'],
  // Backstage leaves the pools of SQLite open at shutdown.
  forceExit: true,
  // The backend runs inside jest, which loads a package of ES modules only as CommonJS.
  transform: { '\\.[jt]s$': [transformer, options] },
  transformIgnorePatterns: [
    '^(?!.*/node_modules/(@kubernetes/client-node|openid-client|oauth4webapi|jose)/).*/node_modules/',
  ],
};
