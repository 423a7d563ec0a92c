// XML as a stream of tags for the large parts of a file, and as a tree for the small ones.
import { decode } from "saxen";

export type Attributes = Record<string, string | undefined>;

export interface XmlHandler {
  /** Names come without their prefix. Attribute values are not decoded. */
  open(name: string, attributes: () => Attributes): void;
  /** `text` is what came after the last tag. */
  close(name: string, text: string): void;
}

export interface XmlElement {
  name: string;
  attributes: Attributes;
  children: XmlElement[];
  text: string;
}

export const localName = (name: string): string => (name.includes(":") ? name.slice(name.indexOf(":") + 1) : name);

/** Builds a tree whose attribute values are decoded. */
export class TreeBuilder implements XmlHandler {
  private readonly path: XmlElement[] = [{ name: "", attributes: {}, children: [], text: "" }];

  get root(): XmlElement {
    return this.path[0].children[0] ?? this.path[0];
  }

  open(name: string, attributes: () => Attributes): void {
    const pairs = Object.entries(attributes()).map(([key, value = ""]) => [localName(key), decode(value)]);
    const element = { name, attributes: Object.fromEntries(pairs), children: [], text: "" };
    this.path[this.path.length - 1].children.push(element);
    this.path.push(element);
  }

  close(_name: string, text: string): void {
    this.path[this.path.length - 1].text = text;
    this.path.pop();
  }
}

export function descendants(element: XmlElement | undefined, name: string): XmlElement[] {
  return element?.children.flatMap((child) => (child.name === name ? [child] : descendants(child, name))) ?? [];
}

export function child(element: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
  return path.reduce((parent, name) => parent?.children.find((candidate) => candidate.name === name), element);
}

export function isTrue(attribute: string | undefined): boolean {
  return attribute === "1" || attribute === "true";
}

export function escapeXml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** An element's XML. Attributes without a value are left out, and `content` is XML already. */
export function tag(name: string, attributes: Record<string, string | number | undefined>, content = ""): string {
  const pairs = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? "" : ` ${key}="${escapeXml(String(value)).replaceAll('"', "&quot;")}"`,
  );
  return `<${name}${pairs.join("")}${content ? `>${content}</${name}>` : "/>"}`;
}

/** An element that counts its children, or nothing if it has none: most such lists may not be empty. */
export function listTag(name: string, items: readonly string[]): string {
  return items.length > 0 ? tag(name, { count: items.length }, items.join("")) : "";
}

/** A list of distinct items, which other parts of a file refer to by position. */
export class Numbering {
  private readonly positions = new Map<string, number>();

  constructor(...first: string[]) {
    for (const item of first) this.numberOf(item);
  }

  get items(): string[] {
    return [...this.positions.keys()];
  }

  numberOf(item: string): number {
    const position = this.positions.get(item) ?? this.positions.size;
    this.positions.set(item, position);
    return position;
  }
}
