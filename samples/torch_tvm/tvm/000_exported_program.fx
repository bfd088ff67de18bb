class GraphModule(torch.nn.Module):
    def forward(self, p_first_weight: "f32[8, 8]", p_first_bias: "f32[8]", p_second_weight: "f32[8, 8]", p_second_bias: "f32[8]", x: "f32[4, 8]"):
        # File: samples/torch_to_tvm.py:17 in forward, code: x = self.first(x)  # layer: first
        linear: "f32[4, 8]" = torch.ops.aten.linear.default(x, p_first_weight, p_first_bias);  x = p_first_weight = p_first_bias = None

        # File: samples/torch_to_tvm.py:18 in forward, code: x = torch.relu(x)
        relu: "f32[4, 8]" = torch.ops.aten.relu.default(linear);  linear = None

        # File: samples/torch_to_tvm.py:19 in forward, code: x = self.second(x)  # layer: second
        linear_1: "f32[4, 8]" = torch.ops.aten.linear.default(relu, p_second_weight, p_second_bias);  relu = p_second_weight = p_second_bias = None

        # File: samples/torch_to_tvm.py:20 in forward, code: return torch.relu(x)
        relu_1: "f32[4, 8]" = torch.ops.aten.relu.default(linear_1);  linear_1 = None
        return (relu_1,)
