"""How to recognise the text that TVM prints."""

from irparse.knowledge.formats import Format, start_of

# Other Python code imports things as `T` and `R` too, but calls none of these.
_SCRIPT_CALL = (
    r"(?:(?:T|Tx|Ts)\.(?:axis\.\w++|s?block|reads|writes|init|evaluate|launch_thread|allocate|attr|handle|Buffer|Cast|let"
    r"|(?:s?block_)?(?:alloc|decl|match)_buffer|(?:b?float|u?int)\d++|call_\w++|tvm_\w++|if_then_else)"
    r"|R\.(?:Tensor|Tuple|Shape|Object|(?!from_|random|identity)[a-z][\w.]*+(?=\()))[(\[,)]"
)

FORMATS = (
    Format(
        "tvmscript", "irparse.compilers.tvm.tvmscript.reader",
        opens=r"@(?:I|T|Tx|Ts|R|tvm\.script(?:\.\w++)?|tir|tirx|relax)\.(?:ir_module|prim_func|function)\b"
        r"|metadata = tvm\.ir\.load_json\(|# from tvm[\w.]*+ import ",
        continues=r"class \w++:|def [^\s(]++\(|\}\"\"\"\)|\)(?: ->|:)|# Metadata omitted",
        restarts=r"@[\w.]*\.(?:ir_module|prim_func|function)\b",
        preamble=r"(?:# )?from (?:tvm|typing|__future__)[\w.]*+ import |(?:# )?import tvm\b|metadata = tvm\."
        r"|\w++ = (?:\w++\.)?(?:TypeVar|dynamic)\(|\}\"\"\"\)",
        statement=rf"(?:with |def \w++\([^\n]*?: |\w++(?>, \w++)*+(?:: | = )|\w++\[(?>[^\n]*?\] = )[^\n]*?)?{_SCRIPT_CALL}"
        r"|for \w++ in (?:T|Tx)\.\w++\(|for (?>\w++, )++\w++ in (?:T|Tx)\.grid\(",
        adjoins=r"return [\w(]|\w++\[[^\n]*\] = |(?:for [\w, ]+ in |with |\w++(?>, \w++)*+(?:: | = ))?(?:[TRI]|Tx|Ts|cls)\.\w",
        unfinished=rf"def\b|@|{start_of('def')}",
        indented_blocks=True,
    ),
    Format(
        "tir-text", "irparse.compilers.tvm.tir_text",
        opens=r"(?:@[\w.]++ = )?primfn\(|produce \S++ \{|// attr \[|realize [^\s(]++\(|allocate [^\s\[]++\[|attr \[|allocate\(|block\(\[|PrimFunc\(\["
        r"|(?:for|parallel|unrolled|vectorized) \([\w.]++[,:] [^\n]*\{ *$",
        continues=r"\}|(?:if|let|assert|while) ?\(?[\w(!]|[\w.]++\[[^\n]*\] = |@?[\w.]++\([^\n]*(?:\) *;?$|\) ?=)|#\[metadata\]|;"
        r"|\{ *$|/\* For debugging| ?\* |\*/",
        preamble=r"#\[version = ",
        statement=r"[\w.]++\[(?>[^\n]*?\] = )[^\n]*?(?:\((?:float|u?int)\d++\*\)|\d(?:f16|f32|f64|i64)\b)",
        adjoins=r"[\w.]++\[[^\n]*\] = |let [\w.]++(?:: [^\n=]++| )= |@?tir\.\w++\("
        r"|[\w.]++(?: = [a-z]++_buffer|: Buffer)\(|(?:if|for|block|with|while)\b[^\n]*\{ *$|(?:bind|where|tvm_\w++)\(|; *$",
        unfinished=rf"def\b|[@%]|{start_of('def', '#[metadata]')}",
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
        statement=r"(?:let )?%[\w.:/\-]++ = (?:[@%]?[\w.]*+\(|%[\w.]++)[^\n]*+(?:(?<=;)|(?<=\*/))"
        r"|let %\w|(?:[@%]?[\w.]*+\(|%[\w.]++ |meta\[)[^\n]*?/\* ty=",
        adjoins=r"(?:let )?%[\w.:/\-]++(?:: [^\n=]++| )= |[@%]?[\w.]*+\((?:%|meta\[)|%[\w.]++ *$",
        unfinished=rf"def\b|[@%]|{start_of('def', '#[metadata]')}",
    ),
    Format(
        "graph-json", "irparse.compilers.tvm.graph_json",
        opens=r"\{\s*+\"(?:nodes|arg_nodes|heads|node_row_ptr)\"\s*+:\s*+\[(?=\s*+(?:\{\s*+\"(?:op|name|attrs|inputs)\"|[\d\[]))",
        continues=r"[}\]\"{\[]",
        long_lines=True,
    ),
)  # fmt: skip
