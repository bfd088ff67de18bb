"""How to recognise the text that TVM prints."""

from irparse.knowledge.formats import Format

FORMATS = (
    Format(
        "tvmscript", "irparse.compilers.tvm.tvmscript",
        opens=r"@(?:I|T|Tx|Ts|R|tvm\.script(?:\.\w++)?|tir|tirx|relax)\.(?:ir_module|prim_func|function)\b"
        r"|metadata = tvm\.ir\.load_json\(|# from tvm[\w.]*+ import ",
        continues=r"class \w++:|def [^\s(]++\(|\}\"\"\"\)|\)(?: ->|:)|# Metadata omitted",
        restarts=r"@[\w.]*\.(?:ir_module|prim_func|function)\b",
        preamble=r"(?:# )?from (?:tvm|typing|__future__)[\w.]*+ import |(?:# )?import tvm\b|metadata = tvm\."
        r"|\w++ = (?:\w++\.)?(?:TypeVar|dynamic)\(|\}\"\"\"\)",
    ),
    Format(
        "tir-text", "irparse.compilers.tvm.tir_text",
        opens=r"(?:@[\w.]++ = )?primfn\(|produce \S++ \{|// attr \[|realize [^\s(]++\(|allocate [^\s\[]++\[|attr \[|allocate\(|block\(\[|PrimFunc\(\["
        r"|(?:for|parallel|unrolled|vectorized) \([\w.]++[,:] [^\n]*\{ *$",
        continues=r"\}|(?:if|let|assert|while) ?\(?[\w(!]|[\w.]++\[[^\n]*\] = |@?[\w.]++\([^\n]*(?:\) *;?$|\) ?=)|#\[metadata\]|;"
        r"|\{ *$|/\* For debugging| ?\* |\*/",
        preamble=r"#\[version = ",
        # A lowered Relay module can print its primfns first.
        embedded_in=("relay", r"^def @"),
    ),
    Format(
        "relay", "irparse.compilers.tvm.relay",
        opens=r"def @[^\s(\[]++[(\[]|fn ?(?:\[[^\]\n]*+\])?\((?:%|\))|free_var %|%\d++ = fn \(|type \w++(?:\[[^\]\n]*+\])? \{",
        continues=r"[})]|meta\[|%[\w.:/\-]++(?: = |[(.]| /\*| *$)|let %|@[\w.]++(?: = primfn)?\(|[\w.]++\((?:%|meta\[)|\(%|if \(|match\?? \("
        r"|#\[metadata\]|\{ *$|attributes \{|extern type |/\* For debugging| ?\* |\*/|// meta data omitted|METADATA:",
        restarts=r"#\[version = ",
        preamble=r"#\[version = |v0\.0\.\d++ *$",
    ),
    Format(
        "graph-json", "irparse.compilers.tvm.graph_json",
        opens=r"\{\s*+\"(?:nodes|arg_nodes|heads|node_row_ptr)\"\s*+:\s*+\[(?=\s*+(?:\{\s*+\"(?:op|name|attrs|inputs)\"|[\d\[]))",
        continues=r"[}\]\"{\[]",
        long_lines=True,
    ),
)  # fmt: skip
