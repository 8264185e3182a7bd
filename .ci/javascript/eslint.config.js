// @ts-check
import js from '@eslint/js';

export default [
  js.configs.recommended,
  // The page scripts are joined into one scope, which only the type check can see.
  { rules: { 'no-undef': 'off', 'no-unused-vars': ['error', { vars: 'local' }], eqeqeq: 'error', 'prefer-const': 'error' } },
  { files: ['browser/**', 'assets/desktops/kwin/**', '**/extension43.js'], languageOptions: { sourceType: 'script' } },
];
