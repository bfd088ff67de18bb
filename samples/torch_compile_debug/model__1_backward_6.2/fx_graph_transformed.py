class GraphModule(torch.nn.Module):
    def forward(self, primals_1: "f32[4, 16]", primals_3: "f32[4, 16]", tangents_1: "f32[4, 4]"):
        # File: samples/make_torch_samples.py:48 in torch_dynamo_resume_in_forward_at_47, code: return self.second(x)
        permute: "f32[16, 4]" = torch.ops.aten.permute.default(primals_1, [1, 0]);  primals_1 = None
        permute_1: "f32[4, 16]" = torch.ops.aten.permute.default(permute, [1, 0]);  permute = None
        mm: "f32[4, 16]" = torch.ops.aten.mm.default(tangents_1, permute_1);  permute_1 = None
        permute_2: "f32[4, 4]" = torch.ops.aten.permute.default(tangents_1, [1, 0])
        mm_1: "f32[4, 16]" = torch.ops.aten.mm.default(permute_2, primals_3);  permute_2 = primals_3 = None
        sum_1: "f32[1, 4]" = torch.ops.aten.sum.dim_IntList(tangents_1, [0], True);  tangents_1 = None
        view: "f32[4]" = torch.ops.aten.reshape.default(sum_1, [4]);  sum_1 = None
        return (mm_1, view, mm)
