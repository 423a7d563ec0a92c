// One iteration as PyTorch code, in which autograd and an optimizer do the sheet's backward pass and update.
import { graphOf } from "../../lesson/blocks/iteration-blocks";
import { OPTIMIZERS } from "../../network/optimizers";
import {
  blockLines,
  helperLines,
  numberLines,
  ownName,
  printingLines,
  type SheetIteration,
  trainedNames,
} from "./script-parts";

export function torchIteration(iteration: SheetIteration): string {
  const { forward, loss, updates } = graphOf(iteration.design);
  const { name, options, countsSteps } = OPTIMIZERS[iteration.design.optimizer ?? "sgd"].torch;
  const steps = [...blockLines([...forward.blocks, ...loss.blocks], "torch"), "return output, loss"];
  const states = updates.flatMap(({ parameter, state }) => {
    const entries = state.map(({ slot, old }) => `${slot.torch}=${ownName(old)}`);
    const all = countsSteps ? ["step=torch.tensor(float(iteration))", ...entries] : entries;
    return state.length > 0 ? `optimizer.state[${ownName(parameter.node)}] = dict(${all.join(", ")})` : [];
  });
  return [
    '"""One iteration of backpropagation, with the names of the sheet\'s blocks. It needs PyTorch 1.13 or later."""',
    "import torch",
    "",
    "torch.set_default_dtype(torch.float64)",
    ...numberLines(
      iteration,
      (list, isTrained) => `torch.tensor(${list}, dtype=float${isTrained ? ", requires_grad=True" : ""})`,
    ),
    "",
    ...helperLines(steps, "torch"),
    "def forward():",
    ...steps.map((line) => `    ${line}`),
    "",
    `trained = [${trainedNames(iteration).join(", ")}]`,
    `optimizer = torch.optim.${name}(trained, lr=learning_rate${options ? `, ${options}` : ""})`,
    ...states,
    "",
    "output, loss = forward()",
    "loss.backward()",
    "optimizer.step()  # changes the weights in place",
    ...updates.map(({ parameter, updated }) => `${ownName(updated)} = ${ownName(parameter.node)}`),
    "_, loss_new = forward()",
    "",
    "torch.set_printoptions(precision=10, sci_mode=False)",
    ...printingLines(iteration, (name) => (name.startsWith("loss") ? `${name}.item()` : `${name}.detach()`)),
    "",
  ].join("\n");
}
