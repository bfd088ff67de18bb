"""The attributes by which a compiler's operations name code outside the module. `[callee=...]` looks at them."""

from irparse.knowledge.registry import Topic

CALLEES: Topic[str] = Topic("callees")
