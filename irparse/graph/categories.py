"""The table that gives each dialect's operations a category, so that metrics mean the same in all formats."""

import re
from functools import lru_cache

from irparse.graph.piece import Form, Piece

_HLO = "{hlo,mhlo,stablehlo,lmhlo,chlo,vhlo}"

# The first row that matches wins. Names are matched in lower case, with `_` for `-`.
_TABLE: dict[str, str] = {
    "structure": """
        core.{block,module,function,declare,global,metadata,type,let,bind,return,tuple,getitem,dataflow,var} *.module
        *.func *.return *.yield *.terminator *.parameter *.tuple *.get_tuple_element *.initializer *.global
        *.executable *.executable.* graph.input prim.{getattr,tuple*,list*} llvm.{ret,phi} scf.condition
        tir.{block,init,attr,produce,reads,writes,axis*,var,let,where,evaluate,realize} relax.{output,dataflow}
    """,
    "constant": f"""
        *.constant *.const *.const.* relax.{{zeros,ones,full}} relay.{{zeros,ones,full}} {_HLO}.iota vm.rodata
    """,
    "fusion": f"{_HLO}.fusion prim.{{fusiongroup,tensorexprgroup,cudafusiongroup}} flow.dispatch.{{region,workgroups}}",
    "matmul": f"""
        {_HLO}.{{dot,dot_general,ragged_dot,einsum}} lmhlo_gpu.{{gemm*,cublas*}} linalg.{{*matmul*,*mmt4d,*matvec,vecmat,dot}}
        relax.{{matmul,linear,einsum}} relay.nn.{{dense,matmul,batch_matmul,contrib_dense_pack}} relay.qnn.dense
        aten.{{linear,matmul,mm,bmm,addmm,baddbmm,einsum}} tosa.{{matmul,fully_connected}} vector.contract tt.dot
    """,
    "convolution": f"""
        {_HLO}.{{convolution,dynamic_conv}} lmhlo.conv lmhlo_gpu.conv* linalg.{{conv*,depthwise_conv*}} tosa.*conv?d
        {{relax,relay}}.nn.{{conv?d*,contrib_conv*,contrib_depthwise_conv*}} relay.qnn.conv2d aten.{{conv?d,conv_*,*convolution}}
    """,
    "collective": f"""
        {{hlo,mhlo,stablehlo,lmhlo,lmhlo_gpu}}.{{all_reduce,all_gather,all_to_all,reduce_scatter,collective_permute}}{{,_start}}
        {_HLO}.{{collective_broadcast,ragged_all_to_all,send,recv}} relax.ccl.* sdy.{{all_*,collective_permute}}
    """,
    "transpose": """
        *.transpose relax.permute_dims {relax,relay}.layout_transform aten.{t,permute} tt.trans
    """,
    "copy": f"{_HLO}.{{copy,copy_start}} {{memref,linalg,relay}}.copy relay.device_copy relax.to_vdevice "
    "aten.{clone,copy_,contiguous} {bufferization,flow.tensor,stream.async}.clone stream.{async,cmd}.copy gpu.memcpy",
    "convert": f"""
        {_HLO}.convert relax.astype relay.{{cast,cast_like}} tir.cast aten.{{to,type_as,_to_copy}} tosa.cast
        arith.{{extf,extsi,extui,truncf,trunci,sitofp,uitofp,fptosi,fptoui}}
        llvm.{{fpext,fptrunc,sext,zext,trunc,sitofp,uitofp,fptosi,fptoui}}
    """,
    "loop": f"{_HLO}.while tir.{{for,while}} scf.{{for,while,forall,parallel}} affine.{{for,parallel}} prim.loop",
    "control": f"""
        {_HLO}.{{conditional,case,if}} *.if core.{{match,case}} scf.index_switch cf.* *.br *.cond_br llvm.{{switch,unreachable}}
        tir.{{assert,launch_thread}}
    """,
    "allocation": """
        tir.{allocate,tvmbackendallocworkspace} memref.{alloc,alloca} gpu.alloc llvm.alloca relax.{builtin.alloc_tensor,memory.alloc_storage,vm.alloc_storage}
        relay.memory.alloc_storage stream.resource.{alloc,alloca} bufferization.alloc_tensor
    """,
    "call": """
        *.call *.call.* *.custom_call relax.call_* relay.{call_lowered,vm.invoke_tvm_op} tir.{call_*,tvm_call_*} llvm.invoke
        prim.{callmethod,callfunction} graph.tvm_op {flow,stream.async,stream.cmd,hal.command_buffer}.dispatch gpu.launch_func
    """,
    "memory": """
        *.load *.store *.tensor_load *.tensor_store *.to_tensor memref.* tir.{match_buffer,decl_buffer} llvm.getelementptr
        vector.transfer_* relax.{memory,vm}.* relay.memory.*
    """,
    "reduction": """
        *.reduce *.reduce_window *.reduction *.multi_reduction *.select_and_scatter *.sort *.topk *softmax *pool?d *_norm
        {relax,relay,aten}.{sum,mean,max,min,prod,variance,argmax,argmin,norm}
    """,
    "shape": """
        *.{reshape,bitcast,broadcast,broadcast_in_dim,broadcast_to,expand_dims,squeeze,unsqueeze,flatten,view,slice}
        *.{dynamic_slice,dynamic_update_slice,strided_slice,concatenate,concat,cat,split,pad,reverse,gather,scatter,take}
        tensor.* shape.* relay.nn.batch_flatten tir.ramp relax.shape_of
    """,
    "arithmetic": """
        arith.* math.* complex.* linalg.* vector.* {relax,relay}.nn.* aten.*
        {hlo,mhlo,stablehlo,lmhlo,chlo,relax,relay,tir,llvm,tosa}.{add,sub,subtract,mul,multiply,div,divide,neg,negate,negative,
        max,min,maximum,minimum,exp,exponential,log,sqrt,rsqrt,square,tanh,erf,sigmoid,logistic,sine,cosine,sin,cos,pow,power,abs,
        sign,floor,ceil,clamp,clip,select,where,compare,and,or,xor,not,remainder,mod,floordiv,floormod,eq,ne,lt,le,gt,ge,
        fadd,fsub,fmul,fdiv,fneg,icmp,fcmp,shl,lshr,ashr,sdiv,udiv,srem,urem,if_then_else,shift_*,bitwise_*}
    """,
}
CATEGORIES = (*_TABLE, "other")
_WORDS = frozenset(re.findall(r"\w+", " ".join(_TABLE.values())))

# Library calls that stand for a kind of work, by a word in their target.
_CALL_TARGETS = (("gemm", "matmul"), ("matmul", "matmul"), ("$conv", "convolution"))


def is_listed(word: str) -> bool:
    """Whether the table spells out this dialect or short name, which shows that it is a real one."""
    return word in _WORDS


def category_at(piece: Piece, index: int) -> str:
    """Loop code has no copy operation: there, a copy is a store of what was just loaded."""
    node = piece.nodes[index]
    if node.form.name == "tir.store" and node.form.text.endswith("= _") and node.operands:
        value = node.operands[-1][0]
        if value >= 0 and piece.nodes[value].form.name == "tir.load":
            return "copy"
    return category_of(node.form)


def category_of(form: Form) -> str:
    category = _category(form.name)
    if category == "call" and (target := form.attrs.get("custom_call_target")):
        return next((kind for word, kind in _CALL_TARGETS if word in target.lower()), category)
    return category


@lru_cache(maxsize=8192)
def _category(name: str) -> str:
    plain = name[:200].lower().replace("-", "_")
    if plain.startswith("vhlo."):
        plain = "stablehlo." + plain[5:].rpartition("_v")[0]
    return next((category for category, pattern in _patterns() if pattern.fullmatch(plain)), "other")


@lru_cache(maxsize=1)
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    wildcards = str.maketrans({".": r"\.", "*": ".*", "?": ".", "{": "(?:", "}": ")", ",": "|"})
    return [
        (category, re.compile("|".join(re.sub(r",\s+", ",", globs).translate(wildcards).split())))
        for category, globs in _TABLE.items()
    ]
