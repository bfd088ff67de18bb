"""How to recognise the text that MLIR prints."""

from irparse.knowledge.formats import Format

FORMATS = (
    Format(
        "mlir", "irparse.compilers.mlir.text",
        opens=r"(?:builtin\.)?module(?: @| attributes| ?\{)|func (?:\w++ )?@|\"[a-z_]\w*+(?:\.[\w.$]++)?\" ?\((?:%|\))"
        r"|[a-z_]\w*+\.[\w.]++ (?:(?:\"?(?:public|private|nested|constant|mutable|internal|external|linkonce|optional)\"? ){0,3}@|attributes \{|(?:\w++\(\w*+\) )?\{ *$)"
        r"|[#!][\w.$\-]++ = [a-z\d#!\[{(@\"\-]"
        r"|%[\w.$\-]++(?::\d++)?(?:, %[\w.$\-]++)*+ = (?:\"[a-z_]\w*+\.[\w.]++\"\(|[a-z_]\w*+\.[\w.]++ )",
        continues=r"[})\]]|\{-#|#-\}|\^\w|[#!%][\w.$\-:, %]++= |return\b|[a-z_]\w*+\.[\w.]++(?: [%^\"@]|\(%|[ (<][^\n]*+(?<=\{)| (?:\w++ ){1,4}@[\w.$]++ ?[(:={<])|\{ *$|-> |//",
        restarts=r"// ?-{5} *$",
        preamble=r"//(?! ?-{5})|[#!](?!loc)[\w.$\-]++ = ",
    ),
)  # fmt: skip
