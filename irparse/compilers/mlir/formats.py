"""How to recognise the text that MLIR prints."""

from irparse.knowledge.formats import Format, start_of

# MLIR's parser does not mind the spaces, and tests written by hand leave them out.
_RESULT = r"%[\w.$\-]++(?> ?: ?\d++)?+"
_NAMES = rf"{_RESULT}(?>[ \t]*+,[ \t]*+{_RESULT})*+[ \t]*+"
_RESULTS = rf"{_NAMES}=[ \t]*+"
# A file's name, alone on a line of a log, looks like an operation without operands.
_EXTENSIONS = (
    "mlir|mlirbc|vmfb|irpa|ll|bc|ptx|cubin|py|c|cc|cpp|cu|h|o|so|sh|exe|txt|log|md|out|json|yaml|yml|toml|csv|html|png"
    "|onnx|tflite|pb|pt|pt2|pth|ckpt|safetensors|gguf|h5|npy|npz|pkl|bin|tar|gz|zip"
)
_OPERATION = rf"(?![\w.]*\.(?:{_EXTENSIONS})(?![\w.]| [%@]))[a-z_]\w*+\.[a-z_][\w.$]*+(?<!\.)"

FORMATS = (
    Format(
        "mlir", "irparse.compilers.mlir.text.reader",
        opens=r"(?:builtin\.)?module(?: @| attributes| *+\{)|func (?:\w++ )?@|\"[a-z_]\w*+(?:\.[\w.$]++)?\" ?\((?:%|\))"
        r"|[a-z_]\w*+\.[\w.]++ (?:(?:\"?(?:public|private|nested|constant|mutable|internal|external|linkonce|optional)\"? ){0,3}@|attributes \{|(?:\w++\(\w*+\) )?\{ *$)"
        r"|[#!][\w.$\-]++ = [a-z\d#!\[{(@\"\-]"
        rf"|{_RESULTS}(?:\"[a-z_]\w*+\.[\w.]++\" ?\(|[a-z_]\w*+\.[\w.]++ )",
        continues=r"[})\]]|\{-#|#-\}|\^\w|[#!][\w.$\-:, %]++= |%[\w.$\-:, \t%]++=|return\b|[a-z_]\w*+\.[\w.]++(?: [%^\"@]|\(%|[ (<][^\n]*+(?<=\{)| (?:\w++ ){1,4}@[\w.$]++ ?[(:={<])|\{ *$|-> |//",
        restarts=r"// ?-{5} *$",
        preamble=r"//(?! ?-{5})|[#!](?!loc)[\w.$\-]++ = ",
        statement=rf"{_RESULTS}(?![^\n]*+(?<=;))(?:\"[\w.$]++\" ?\(|{_OPERATION})|\"{_OPERATION}\" ?\([%)]|\^bb\d++[(:]"
        rf"|{_OPERATION}(?: [%^][\w.$]|\(%\w| loc\(| [^\n]*+(?<=\{{)(?=\n))|return %\w",
        adjoins=rf"{_RESULTS}|(?:func )?{_OPERATION}(?:(?: ?\(\))? *+$| ?(?:\(\) )?[\[<{{@#!\"]| : | -> | \(| [^\n]*?(?: : |[%@^]\w))"
        rf"|return *$|{_NAMES},? *+$",
        encloses=r"\"?(?:builtin\.)?module\b",
        unfinished=rf"(?:\w++\.)?func\b|[@%]|// ?--|{start_of('func', 'module')}",
        concatenates=True,
        literals=(("dense<", ">"), ("constant(", ")")),
    ),
)  # fmt: skip
