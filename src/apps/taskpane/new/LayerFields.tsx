import type { ReactElement } from "react";
import { fieldsOf, LAYER_KINDS, MAX_HIDDEN_LAYERS } from "../../../actions/new-sheet";
import type { LayerKindName } from "../../../network/layers/kinds";
import { Choice, type Choices, TextField, Tick } from "../components/fields";
import { DenseFields, HiddenLayers, type LayerFieldsProps } from "../components/HiddenLayers";
import { Columns, Stack } from "../components/layout";
import { draftKind, FIRST_SIZE, innerDrafts, suitsRows } from "./layer-specs";

const TEXTS = [
  ["size", "Window", FIRST_SIZE],
  ["padding", "Padding", "0"],
  ["stride", "Stride", "1"],
  ["heads", "Heads", "1"],
] as const;

const TICKS = [
  ["causal", "can't look ahead (causal)"],
  ["projection", "ends with a projection"],
  ["eachStep", "gives a row for each step"],
] as const;

/** A hidden layer of any kind that suits the rows, with the fields that its kind takes in a spec. */
export function LayerFields(props: LayerFieldsProps & { isFlat: boolean }): ReactElement {
  const { layer, number, change, isFlat } = props;
  const kind = draftKind(layer, isFlat);
  const fields = fieldsOf({ kind }).filter((field) => !isFlat || field !== "eachStep");
  const kinds: Choices<LayerKindName> = (Object.keys(LAYER_KINDS) as LayerKindName[])
    .filter((name) => suitsRows(name, isFlat))
    .map((name) => [name, LAYER_KINDS[name].label]);
  const texts = TEXTS.filter(([field]) => fields.includes(field)).map(([field, label, usual]) => (
    <TextField
      key={field}
      label={`${label} ${number}`}
      value={layer[field] ?? usual}
      onChange={(text) => change({ [field]: text })}
    />
  ));
  return (
    <Stack>
      <Columns>
        <Choice label={`Layer ${number}`} value={kind} choices={kinds} onChange={(kind) => change({ kind })} />
        {texts[0]}
      </Columns>
      {texts.length > 1 && <Columns>{texts.slice(1)}</Columns>}
      {fields.includes("units") && <DenseFields {...props} withActivation={fields.includes("activation")} />}
      {TICKS.filter(([field]) => fields.includes(field)).map(([field, label]) => (
        <Tick
          key={field}
          label={`Layer ${number} ${label}`}
          value={!!layer[field]}
          onChange={(on) => change({ [field]: on })}
        />
      ))}
      {fields.includes("layers") && (
        <HiddenLayers
          value={innerDrafts(layer)}
          onChange={(layers) => change({ layers })}
          most={MAX_HIDDEN_LAYERS}
          within={number}
          fields={(inner) => <LayerFields {...inner} isFlat={isFlat} />}
        />
      )}
    </Stack>
  );
}
