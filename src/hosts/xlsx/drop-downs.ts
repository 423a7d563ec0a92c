import { absoluteAddress, cellAddress } from "../../core/cells";
import type { DropDown } from "../../core/sheet/plan";
import { cellCount, parseArea } from "../areas";
import { child, isTrue, listTag, tag, type XmlElement } from "./xml";

export function dropDownsXml(dropDowns: readonly DropDown[]): string {
  const rules = dropDowns.map(({ cell, choices }) =>
    tag(
      "dataValidation",
      { type: "list", allowBlank: 1, sqref: cellAddress(cell) },
      tag("formula1", {}, absoluteAddress(choices)),
    ),
  );
  return listTag("dataValidations", rules);
}

function dropDownIn(rule: XmlElement): DropDown[] {
  const { type, sqref = "", showErrorMessage, showDropDown, prompt, promptTitle } = rule.attributes;
  const [area, choices] = [parseArea(sqref), parseArea(child(rule, "formula1")?.text ?? "")];
  // Despite its name, showDropDown hides the list.
  const isPlainList = type === "list" && !isTrue(showErrorMessage) && !isTrue(showDropDown) && !prompt && !promptTitle;
  if (!isPlainList || !area || cellCount(area) > 1 || choices?.columns !== 1) return [];
  return [{ cell: { row: area.row, column: area.column }, choices }];
}

/** A sheet's validation rules, if every one is a list such as `dropDownsXml` writes. */
export function dropDownsIn(element: XmlElement): DropDown[] | undefined {
  if (element.name !== "dataValidations") return undefined;
  const found = element.children.flatMap(dropDownIn);
  return found.length > 0 && found.length === element.children.length ? found : undefined;
}
