"""What each public function does. This folder is trusted, and says what "proved" means.

A statement takes the claims `c` and the function's parameters, and holds for every input, size and
permitted aliasing. It is made once for each lane. An element, a point or a word that is only read
arrives as its value: an integer, which for an element is below p, or for a point a member of the
curve's group. Any other parameter `r` has `r.old` and `r.new`, and `r.equals(v)` says what
`r.new` is. Bytes are a little-endian number, and `string(n)` is this lane's n of them.

The bounds of each type are assumed of inputs and proved of outputs, as is that a point lies on the
curve. An output may hold anything before the call, unless the statement `updates` it. A status of
-1 is "refused".
"""

from limbwright.prover.postconditions.extensions import EXTENSION
from limbwright.prover.postconditions.fields import FIELD
from limbwright.prover.postconditions.formulas import FORMULA
from limbwright.prover.postconditions.groups import GROUP
from limbwright.prover.postconditions.ladders import LADDER

BY_KIND = {
    "field": FIELD,
    "extension": EXTENSION,
    "ladder": LADDER,
    "group": GROUP,
    "formula": FORMULA,
}
