"""A house rule for `passes`: every pass costs 10 initiative, so extra turns are common."""

from fracas.rules.passes.game import Passes


class EvenPasses(Passes):
    def pass_cost(self) -> int:
        return 10
