import type { Language } from "../../tool.ts";
import { asyncBlocking, importCycles, importLinter } from "./architecture.ts";
import { pythonBins, pythonEnv, sitePackages } from "./environment.ts";
import { pythonLinks } from "./links.ts";
import { ruff, ruffFormat } from "./ruff.ts";
import { pytest, unittest } from "./testing.ts";
import { mypy, pyright } from "./types.ts";

const python: Language = {
  name: "Python",
  sources: /\.pyi?$/,
  markers: ["pyproject.toml", "setup.py", "setup.cfg"],
  weakMarkers: ["requirements.txt", "Pipfile"],
  inputs: /(^|\/)(uv\.lock|poetry\.lock|Pipfile\.lock|[\w-]*requirements[\w-]*\.txt|conftest\.py)$/,
  tests: /(^|\/)(test_[^/]*|[^/]*_test|tests?)\.py$|(^|\/)tests?\/(.*\/)?test[^/]*\.py$/,
  harness:
    /(^|\/)(conftest\.py|\.?pytest\.(ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml|(site|user)customize\.py)$/,
  bins: pythonBins,
  installed: sitePackages,
  env: pythonEnv,
  links: pythonLinks,
  tools: [ruff, ruffFormat, mypy, pyright, importLinter, importCycles, asyncBlocking],
  runners: [pytest, unittest],
};

export default python;
