"""The deepest paths of a mapped design, in LUT levels, across the borders of its kernels."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from hw.synth import cells
from hw.synth.cells import Bit, Cell
from hw.synth.yosys import Module


@dataclass(frozen=True, order=True)
class Path:
    levels: int = 0
    carries: int = 0
    start: str = ""
    end: str = ""
    # The module that holds the first LUT. The rest is there too, but for the next queue's flags.
    owner: str = ""


class Instance:
    def __init__(self, modules: dict[str, Module], kind: str, prefix: str = "") -> None:
        self.kind = kind
        self.prefix = prefix
        self.module = modules[kind]
        self.children: dict[str, Instance] = {}
        self.outer_bits: dict[Bit, tuple[Instance, Bit]] = {}
        self.drivers: dict[Bit, tuple[str, str, int]] = {}
        self.arrivals: dict[Bit, Path] = {}
        self.names = _net_names(self.module)
        for name, cell in self.module["cells"].items():
            for port, bits in cells.ports(cell, "output").items():
                self.drivers.update({bit: (name, port, at) for at, bit in enumerate(bits)})
            if cell["type"] in modules:
                self.children[name] = self._child(modules, name, cell)

    def _child(self, modules: dict[str, Module], name: str, cell: Cell) -> "Instance":
        child = Instance(modules, cell["type"], name.removeprefix("u_") + ".")
        for port, bits in cells.ports(cell, "input").items():
            for inner, outer in zip(child.module["ports"][port]["bits"], bits, strict=True):
                child.outer_bits[inner] = (self, outer)
        return child

    def arrival(self, bit: Bit) -> Path:
        if bit not in self.arrivals:
            self.arrivals[bit] = self._find_arrival(bit)
        return self.arrivals[bit]

    def _find_arrival(self, bit: Bit) -> Path:
        if bit in self.outer_bits:
            outer, outer_bit = self.outer_bits[bit]
            return outer.arrival(outer_bit)
        if bit not in self.drivers:
            return Path(start=self.names.get(bit, ""))
        name, port, position = self.drivers[bit]
        if child := self.children.get(name):
            return child.arrival(child.module["ports"][port]["bits"][position])
        cell = self.module["cells"][name]
        sources = [self.arrival(each) for each in cells.inputs_reaching(cell, port, position)]
        path = max(sources) if sources else Path(start=self._label(name, cell))
        if cells.is_level(cell):
            return replace(path, levels=path.levels + 1, owner=path.owner or self.kind)
        return replace(path, carries=path.carries + (cell["type"] in cells.CARRIES))

    def _label(self, name: str, cell: Cell) -> str:
        if cell["type"] in cells.FLIP_FLOPS:
            name = self.names.get(cell["connections"]["Q"][0], name)
        return self.prefix + name

    def paths(self) -> Iterator[Path]:
        """The deepest path into each register and memory, here and in the kernels."""
        for name, cell in self.module["cells"].items():
            if name in self.children:
                yield from self.children[name].paths()
            elif cells.is_clocked(cell):
                inputs = [bit for bits in cells.ports(cell, "input").values() for bit in bits]
                yield replace(max(map(self.arrival, inputs)), end=self._label(name, cell))


def _net_names(module: Module) -> dict[Bit, str]:
    """A net has many names; a register's own is the best, then a short one that is no pin."""
    visible = [name for name in module["netnames"] if not name.startswith(("$", "_"))]
    names: dict[Bit, str] = {}
    # Yosys gives no name to the address registers that it moves into a memory and out again.
    for name, cell in module["cells"].items():
        if cell["type"] in cells.LUTS_IN_RAM:
            inputs = cells.ports(cell, "input").values()
            names.update({bit: f"{name} (address)" for bits in inputs for bit in bits})
    pins = module["ports"]
    for name in sorted(visible, key=lambda name: ("_q" in name, name not in pins, -len(name))):
        bits = module["netnames"][name]["bits"]
        for position, bit in enumerate(bits):
            names[bit] = f"{name}[{position}]" if len(bits) > 1 else name
    return {bit: name for bit, name in names.items() if isinstance(bit, int)}


def deepest_paths(modules: dict[str, Module], top: str) -> dict[str, Path]:
    """For each module, over all of its instances."""
    deepest = dict.fromkeys(modules, Path())
    for path in Instance(modules, top).paths():
        if path.owner:
            deepest[path.owner] = max(deepest[path.owner], path)
    return deepest
