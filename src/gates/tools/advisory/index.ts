import type { Language } from "../../tool.ts";
import { hostedBins } from "../hosted.ts";
import { apiContract, oasdiff, spectral } from "./api.ts";
import { checkov, impeccable, semgrep, trivyLicense, vale } from "./scanners.ts";

const advisory: Language = {
  name: "Advisory",
  sources: /^/,
  markers: [],
  bins: hostedBins,
  tools: [apiContract, spectral, oasdiff, semgrep, vale, trivyLicense, checkov, impeccable],
};

export default advisory;
