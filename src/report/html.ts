import { outline } from "./outline.ts";
import style from "./page.css" with { type: "text" };
import { type Item, type Page, piecesOf, type Section } from "./page.ts";
import type { Report } from "./schema.ts";

const MOST_ITEMS = 50;
/** A list longer than this starts closed, if it is only background. */
const OPEN_UP_TO = 30;

/** Markup that this file wrote. Anything else that reaches the page is escaped. */
class Markup {
  constructor(readonly source: string) {}
}
type Content = Markup | string | false | undefined | Content[];

const sourceOf = (content: Content): string =>
  content instanceof Markup
    ? content.source
    : Array.isArray(content)
    ? content.map(sourceOf).join("")
    : (content || "").replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

const tag = (name: string, attributes: Record<string, string>, ...content: Content[]): Markup => {
  const listed = Object.entries(attributes).map(([key, value]) => ` ${key}="${sourceOf(value)}"`);
  return new Markup(`<${name}${listed.join("")}>${sourceOf(content)}</${name}>`);
};

const notesOf = ({ notes = [] }: Item) => notes.map((note) => tag("p", { class: "note" }, note));

function item(one: Item): Markup {
  const { tone, label, code, text, block, children = [] } = one;
  const head = [
    label && tag("span", { class: "label" }, label),
    code && tag("code", {}, code),
    text && tag("span", { class: "text" }, text),
  ];
  return tag(
    "li",
    { class: tone },
    tag("p", { class: "head" }, head.map((part) => part && [part, " "])),
    block && tag("pre", {}, block),
    notesOf(one),
    children.length > 0 && tag("ul", {}, children.map(item)),
  );
}

const section = ({ title, count, items, kind, folded }: Section): Markup =>
  tag(
    "details",
    folded && items.length > OPEN_UP_TO && kind !== "timeline" ? {} : { open: "" },
    tag("summary", {}, tag("h2", {}, title), " ", tag("span", { class: "count" }, String(count))),
    tag(kind === "timeline" ? "ol" : "ul", { class: `list ${kind ?? ""}` }, items.map(item)),
  );

/** The two rings, each in the colour of its state. The cards below say the same in words. */
const emblem = ({ rings }: Page): Content =>
  rings.length > 0 && tag(
    "svg",
    { "viewBox": "0 0 100 100", "aria-hidden": "true" },
    rings.map(({ tone }, at) =>
      tag("circle", { class: tone, cx: "50", cy: "50", r: at ? "44" : "26" })
    ),
  );

const ringCard = (ring: Item): Markup =>
  tag(
    "div",
    { class: `ring ${ring.tone}` },
    tag("h2", {}, ring.label),
    tag("p", { class: "state" }, ring.text),
    notesOf(ring),
  );

function body(page: Page): Markup {
  const heading = [
    tag("p", { class: "brand" }, "dualring report"),
    tag("h1", {}, page.title),
    tag("p", { class: "headline" }, page.headline),
  ];
  const next = piecesOf(page.next).map((piece, at) => at % 2 ? tag("code", {}, piece) : piece);
  const lead = [...page.lead, ...page.next ? [next] : []].map((text) => tag("p", {}, text));
  const facts = page.facts.map(([name, value]) => [tag("dt", {}, name), tag("dd", {}, value)]);
  return tag(
    "main",
    {},
    tag("header", { class: page.tone }, emblem(page), tag("div", {}, heading)),
    lead.length > 0 && tag("div", { class: `lead ${page.tone}` }, lead),
    page.rings.length > 0 && tag("div", { class: "rings" }, page.rings.map(ringCard)),
    facts.length > 0 && tag("dl", {}, facts),
    page.sections.map(section),
    tag("footer", {}, page.footer),
  );
}

const HEAD = new Markup(`
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>\n${style}</style>
`);

/** A report as one page that loads nothing and runs no script. */
export function asHtml(report: Report): string {
  const page = outline(report, MOST_ITEMS);
  const head = tag("head", {}, HEAD, tag("title", {}, `${page.headline}: ${page.title}`));
  return `<!doctype html>\n${
    tag("html", { lang: "en" }, head, tag("body", {}, body(page))).source
  }`;
}
