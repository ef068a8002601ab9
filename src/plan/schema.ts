import * as z from "zod";

const name = z.union([z.string(), z.number()], { error: "expected a name in quotes" });
const list = <Item extends z.ZodType>(item: Item) =>
  z.union([z.array(item), item], { error: "expected a list of names" }).nullish();
const prose = z.union([z.string(), z.array(z.string())], { error: "expected text" }).nullish();

const decisionSchema = z.looseObject({
  id: name,
  kind: z.string().nullish().describe("`resolve-now` (the default) or `deferred`."),
  question: z.string().nullish(),
  resolution: z.string().nullish(),
});

export const itemSchema = z.looseObject({
  item_id: name.describe("Also the name of the item's task."),
  seq: z.number().nullish().describe("Lower goes first. By default, the place in the list."),
  title: z.string().nullish(),
  scope: prose,
  source_location: prose,
  dod_ref: prose.describe("The definition of done, or where it is written."),
  depends_on: list(name),
  files: list(z.string()).describe("Paths, folders and globs that the item may touch."),
  blueprint: z.string().nullish().describe("A frozen blueprint, by its path from the root."),
  blueprint_subset: list(z.string()).describe("The use cases and criteria that are this item's."),
  parallel_group: name.nullish(),
  open_decisions: z.array(decisionSchema).nullish(),
  hetero: z.union([z.enum(["on", "off"]), z.boolean()], { error: 'expected "on" or "off"' })
    .nullish().describe("Whether the item should also get a different-family review."),
  producer: z.string().nullish(),
});

export const queueSchema = z.array(itemSchema).describe("The JSON block of a plan queue.");

export const schemas = { "plan-queue": queueSchema };
