class GraphModule(torch.nn.Module):
    def forward(self, primals_1: "f32[16, 8]", primals_2: "f32[16]", primals_3: "f32[4, 8]"):
        # File: samples/make_torch_samples.py:46 in forward, code: x = self.first(x).relu()
        permute: "f32[8, 16]" = torch.ops.aten.permute.default(primals_1, [1, 0]);  primals_1 = None
        addmm: "f32[4, 16]" = torch.ops.aten.addmm.default(primals_2, primals_3, permute);  primals_2 = permute = None
        relu: "f32[4, 16]" = torch.ops.aten.relu.default(addmm);  addmm = None
        le: "b8[4, 16]" = torch.ops.aten.le.Scalar(relu, 0)
        return (relu, primals_3, le)
