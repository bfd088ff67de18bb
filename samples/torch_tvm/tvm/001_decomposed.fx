class GraphModule(torch.nn.Module):
    def forward(self, p_first_weight: "f32[8, 8]", p_first_bias: "f32[8]", p_second_weight: "f32[8, 8]", p_second_bias: "f32[8]", x: "f32[4, 8]"):
        # File: samples/torch_to_tvm.py:17 in forward, code: x = self.first(x)  # layer: first
        permute: "f32[8, 8]" = torch.ops.aten.permute.default(p_first_weight, [1, 0]);  p_first_weight = None
        addmm: "f32[4, 8]" = torch.ops.aten.addmm.default(p_first_bias, x, permute);  p_first_bias = x = permute = None

        # File: samples/torch_to_tvm.py:18 in forward, code: x = torch.relu(x)
        relu: "f32[4, 8]" = torch.ops.aten.relu.default(addmm);  addmm = None

        # File: samples/torch_to_tvm.py:19 in forward, code: x = self.second(x)  # layer: second
        permute_1: "f32[8, 8]" = torch.ops.aten.permute.default(p_second_weight, [1, 0]);  p_second_weight = None
        addmm_1: "f32[4, 8]" = torch.ops.aten.addmm.default(p_second_bias, relu, permute_1);  p_second_bias = relu = permute_1 = None

        # File: samples/torch_to_tvm.py:20 in forward, code: return torch.relu(x)
        relu_1: "f32[4, 8]" = torch.ops.aten.relu.default(addmm_1);  addmm_1 = None
        return (relu_1,)
