import { join } from "pathe";
import * as z from "zod";
import { type Repo, statePath } from "../git/repo.ts";
import { HOST_NAMES } from "../hosts/setups.ts";
import { readDerived, writeDerived } from "../system/files.ts";

const settingsSchema = z.object({
  /** There was no such file. */
  created: z.boolean(),
  /** What a blank file held. */
  blank: z.string().optional(),
  /** The text of each empty object or list that arm put something into, by its dotted path. */
  hollow: z.record(z.string(), z.string()),
  /** Top-level keys that the host requires and the file lacked, and a hash of its hooks then. */
  lacked: z.object({ keys: z.array(z.string()), hooks: z.string() }).optional(),
  /** Each value that arm added, and its place. */
  added: z.array(z.object({ path: z.array(z.string()), value: z.unknown() })),
});

const receiptSchema = z.object({
  format: z.literal(1),
  version: z.string(),
  hosts: z.array(z.enum(HOST_NAMES)),
  shared: z.boolean(),
  /** Folders that were there, empty. */
  folders: z.array(z.string()),
  settings: z.record(z.string(), settingsSchema),
});

export type SettingsReceipt = z.output<typeof settingsSchema>;

/**
 * What `arm` did in this checkout that the files cannot tell, since JSON takes no comment. All
 * else carries its own seal, so a clone with no receipt can still refresh and revert.
 */
export type Receipt = z.output<typeof receiptSchema>;

export const RECEIPT = "dualring-arm.json";

/** In the git folder, where `git clean` does not reach. */
export const receiptFile = ({ git, state }: Repo): string => join(git?.dir ?? state, RECEIPT);

export const readReceipt = (repo: Repo): Receipt | undefined =>
  receiptSchema.safeParse(readDerived(receiptFile(repo))).data;

export const writeReceipt = (repo: Repo, receipt: Receipt): void =>
  writeDerived(repo.git ? receiptFile(repo) : statePath(repo, RECEIPT), receipt);
