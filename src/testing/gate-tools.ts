import { nodeModules, virtualenv } from "./installs.ts";

/** A virtualenv with every Python tool that the gates drive. It has no pytest plugin. */
export const pythonTools = (): Promise<string> =>
  virtualenv(
    "ruff==0.17.8",
    "pytest==9.2.0",
    "mypy==2.5.0",
    "pyright==1.1.414",
    "import-linter==2.18",
    "uv==0.14.0",
  );

/** A `node_modules` folder with every JavaScript tool that the gates drive. */
export const webTools = (): Promise<string> =>
  nodeModules(
    "eslint@10.17.0",
    "prettier@3.10.3",
    "typescript@7.1.2",
    "vitest@5.1.2",
    "@vitest/coverage-v8@5.1.2",
    "jest@30.5.2",
    "@biomejs/biome@2.6.12",
    "oxlint@1.100.0",
    "dependency-cruiser@18.9.1",
  );
