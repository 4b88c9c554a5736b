module.exports = {
  root: true,
  overrides: [
    {
      files: ['**/*.ts', '**/*.tsx'],
      rules: { '@typescript-eslint/no-explicit-any': 'error' },
    },
    {
      files: ['**/*.ts', '**/*.tsx'],
      excludedFiles: ['**/*.test.*'],
      rules: {
        '@typescript-eslint/explicit-function-return-type': [
          'error',
          { allowExpressions: true },
        ],
      },
    },
  ],
};
