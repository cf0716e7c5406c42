import css from "@eslint/css";
import js from "@eslint/js";

export default [
  { ignores: ["build*/", "tests/fixtures/"] },
  {
    files: ["**/*.{js,mjs}"],
    rules: {
      ...js.configs.recommended.rules,
      "no-undef": "off", // tsc knows each folder's globals
      eqeqeq: "error",
      "max-lines-per-function": ["error", 80],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  // A .js file is a plain script, and a .mjs file is a module.
  { files: ["**/*.js"], languageOptions: { sourceType: "script" } },
  { files: ["{tests,tools}/tiled/*.mjs"], languageOptions: { ecmaVersion: 2016 } }, // as Qt 5 has
  {
    files: ["**/*.css"],
    language: "css/css",
    plugins: { css },
    rules: css.configs.recommended.rules,
  },
];
