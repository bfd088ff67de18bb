class GraphModule(torch.nn.Module):
    def forward(self, primals_1: "f32[4, 16]", primals_2: "f32[4]", primals_3: "f32[4, 16]"):
        # File: samples/make_torch_samples.py:48 in torch_dynamo_resume_in_forward_at_47, code: return self.second(x)
        permute: "f32[16, 4]" = torch.ops.aten.permute.default(primals_1, [1, 0])
        addmm: "f32[4, 4]" = torch.ops.aten.addmm.default(primals_2, primals_3, permute);  primals_2 = permute = None
        return (addmm, primals_1, primals_3)
