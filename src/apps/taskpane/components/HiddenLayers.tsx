import { Button } from "@fluentui/react-components";
import { Fragment, type ReactElement } from "react";
import { ACTIVATION_NAMES, ACTIVATIONS, suitsHiddenLayer } from "../../../actions/new-sheet";
import type { ActivationName } from "../../../network/activations";
import type { LayerShape } from "../../../network/initialise";
import type { LayerKindName } from "../../../network/layers/kinds";
import { wholeNumber } from "../form-values";
import { Choice, type Choices, TextField } from "./fields";
import { Columns, Stack } from "./layout";

export interface LayerDraft {
  units: string;
  activation: ActivationName;
  /** By default, dense. The fields below apply only to the kinds that take them. */
  kind?: LayerKindName;
  size?: string;
  padding?: string;
  stride?: string;
  heads?: string;
  causal?: boolean;
  projection?: boolean;
  eachStep?: boolean;
  layers?: LayerDraft[];
}

export const ACTIVATION_CHOICES: Choices<ActivationName> = ACTIVATION_NAMES.map((name) => [
  name,
  ACTIVATIONS[name].label,
]);
const HIDDEN_CHOICES = ACTIVATION_CHOICES.filter(([name]) => suitsHiddenLayer(name));

export function layerShapesOf(drafts: readonly LayerDraft[], mostUnits?: number): LayerShape[] {
  return drafts.map(({ units, activation }, i) => ({
    units: wholeNumber(`Hidden layer ${i + 1}'s units`, units, 1, mostUnits),
    activation,
  }));
}

export interface LayerFieldsProps {
  layer: LayerDraft;
  /** From 1: "2", or inside a residual, "2.1". */
  number: string;
  change(changes: Partial<LayerDraft>): void;
}

export function DenseFields({
  layer,
  number,
  change,
  withActivation = true,
}: LayerFieldsProps & { withActivation?: boolean }): ReactElement {
  return (
    <Columns>
      <TextField label={`Hidden ${number} units`} value={layer.units} onChange={(units) => change({ units })} />
      {withActivation && (
        <Choice
          label={`Activation ${number}`}
          value={layer.activation}
          choices={HIDDEN_CHOICES}
          onChange={(activation) => change({ activation })}
        />
      )}
    </Columns>
  );
}

interface Props {
  value: LayerDraft[];
  onChange(layers: LayerDraft[]): void;
  most: number;
  /** The number of the residual that holds these layers. */
  within?: string;
  fields?(props: LayerFieldsProps): ReactElement;
}

export function HiddenLayers({
  value,
  onChange,
  most,
  within,
  fields = (props) => <DenseFields {...props} />,
}: Props): ReactElement {
  const change = (index: number, changes: Partial<LayerDraft>): void =>
    onChange(value.with(index, { ...value[index], ...changes }));
  return (
    <Stack>
      {value.map((layer, i) => (
        <Fragment key={i}>
          {fields({
            layer,
            number: within ? `${within}.${i + 1}` : `${i + 1}`,
            change: (changes) => change(i, changes),
          })}
        </Fragment>
      ))}
      <Columns>
        <Button
          disabledFocusable={value.length >= most}
          onClick={() => onChange([...value, value.at(-1) ?? { units: "3", activation: "sigmoid" }])}
        >
          {within ? `Add to layer ${within}` : "Add a layer"}
        </Button>
        <Button disabledFocusable={value.length === (within ? 1 : 0)} onClick={() => onChange(value.slice(0, -1))}>
          {within ? "Remove its last" : "Remove a layer"}
        </Button>
      </Columns>
    </Stack>
  );
}
