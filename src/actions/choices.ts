// The values that options can take. The command line loads this at every start, so it imports only small modules.
export { READINGS } from "../data/detect/judgements";
export { ROLES } from "../data/detect/roles";
export { TASK_KINDS } from "../data/prepare/target";
export { IMPORTER_NAMES, IMPORTERS } from "../marking/class/platform-names";
export { MAX_VARIANTS } from "../lesson/exercise/variant";
export { PRESET_NAMES } from "../lesson/presets/presets";
export { ACTIVATION_NAMES, ACTIVATIONS, suitsHiddenLayer } from "../network/activations";
export { NOTATIONS } from "../network/notation";
export { FIT_OPTIMIZERS } from "../training/fit-options";
export { TOKEN_UNITS } from "../lesson/text/vocabulary";
