// Lints the script in the HTML report.
export default [
  {
    languageOptions: { sourceType: "script", globals: { document: "readonly" } },
    rules: { eqeqeq: "error", "no-undef": "error", "no-unused-vars": "error", "prefer-const": "error" },
  },
  { files: ["**/*.mjs"], languageOptions: { sourceType: "module" } },
];
