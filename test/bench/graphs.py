"""What graphs.ts does, for PyTorch on one thread. The job comes as JSON on standard input."""

import json
import sys
import time

import torch
import torch.nn.functional as F

torch.set_num_threads(1)
job = json.load(sys.stdin)
network, sampling = job["network"], job["sampling"]
parameters = []


def trained(values):
    parameters.append(torch.as_tensor(values, dtype=torch.float32).contiguous().requires_grad_())
    return parameters[-1]


def embedding(layer):
    weights, positions = trained(layer["weights"]), trained(layer["positions"])
    return lambda x: F.embedding(x, weights) + positions


def normalization(layer):
    gain, bias = trained(layer["gain"]), trained(layer["bias"])
    return lambda x: F.layer_norm(x, gain.shape, gain, bias)


def attention(layer):
    roles, projection = trained(layer["query"] + layer["key"] + layer["value"]), trained(layer["projection"])

    def forward(x):
        heads = F.linear(x, roles).view(*x.shape[:2], 3, layer["heads"], -1).permute(2, 0, 3, 1, 4)
        mixed = F.scaled_dot_product_attention(*heads, is_causal=True)
        return F.linear(mixed.transpose(1, 2).reshape(x.shape), projection)

    return forward


def dense(layer):
    weights, bias = trained(layer["weights"]), trained(layer["bias"])
    if layer["activation"] == "gelu":
        return lambda x: F.gelu(F.linear(x, weights, bias), approximate="tanh")
    return lambda x: F.linear(x, weights, bias)


def residual(layer):
    inner = chain(layer["layers"])
    return lambda x: x + inner(x)


def lstm(layer):
    module = torch.nn.LSTM(len(layer["weights"][0]), len(layer["bias"]) // 4, batch_first=True)
    for parameter, key in zip(module.parameters(), ["weights", "recurrentWeights", "bias"]):
        parameter.data = torch.tensor(layer[key], dtype=torch.float32)
        parameters.append(parameter)
    module.bias_hh_l0.requires_grad_(False).zero_()
    return lambda x: module(x)[0]


def convolution(layer):
    weights, bias = trained(torch.tensor(layer["weights"]).view(-1, 1, *layer["size"])), trained(layer["bias"])
    return lambda x: F.relu(F.conv2d(x, weights, bias))


def pooling(layer):
    return lambda x: F.max_pool2d(x, layer["size"]).permute(0, 2, 3, 1).flatten(1)


def chain(layers):
    steps = [globals()[layer.get("kind", "dense")](layer) for layer in layers]

    def forward(x):
        for step in steps:
            x = step(x)
        return x

    return forward


inputs, targets = torch.tensor(job["examples"]["input"]), torch.tensor(job["examples"]["target"])
if "inputShape" in network:
    inputs, targets = inputs.view(-1, 1, *network["inputShape"]), targets.argmax(1)
else:
    inputs, targets = inputs - 1, targets - 1
batches = [(x, y.flatten()) for x, y in zip(inputs.split(network["batchSize"]), targets.split(network["batchSize"]))]
model = chain(network["layers"])
fastest = {"fused": True} if torch.__version__ >= "2.4" else {"foreach": True}
optimizer = torch.optim.Adam(parameters, network["learningRate"], **fastest)


def loss_at(step):
    x, y = batches[step % len(batches)]
    return F.cross_entropy(model(x).flatten(0, -2), y)


def seconds_for(steps):
    start = time.process_time()
    for step in range(steps):
        optimizer.zero_grad()
        loss_at(step).backward()
        optimizer.step()
    return time.process_time() - start


steps = job["checkedSteps"]
seconds_for(steps)
loss = loss_at(steps).item()
while seconds_for(steps) < sampling["seconds"]:
    steps *= 2
seconds = [seconds_for(steps) / steps for _ in range(sampling["count"])]
print(json.dumps({"loss": loss, "seconds": seconds}))
