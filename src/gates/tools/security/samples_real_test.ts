import { proveSamples } from "../../../testing/samples.ts";
import samples from "./samples.ts";

proveSamples(samples);
