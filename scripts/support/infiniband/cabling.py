"""Made-up InfiniBand subnets, and a reader of tables that shares nothing with `tutti route`."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

Plug = tuple[str, int]
# By switch, then by destination: the port to leave by.
Tables = dict[str, dict[str, int]]


@dataclass
class Node:
    description: str
    guid: int
    lid: int
    is_switch: bool
    cables: dict[int, Plug] = field(default_factory=dict)

    @property
    def identifier(self) -> str:
        return f'"{"S" if self.is_switch else "H"}-{self.guid:016x}"'

    def port_guid(self, port: int = 1) -> int:
        return self.guid if self.is_switch else self.guid + port


class Cabling:
    def __init__(self, lmc: int = 0) -> None:
        self.lmc = lmc
        self.nodes: dict[str, Node] = {}
        self.hosts: list[str] = []

    def add_switch(self, name: str) -> str:
        self._add(name, name, is_switch=True)
        return name

    def add_host(self, name: str, *switches: str, description: str = "") -> None:
        self._add(name, description or f"{name} mlx5_0", is_switch=False)
        self.hosts.append(name)
        for switch in switches:
            self.connect(name, switch)

    def _add(self, name: str, description: str, is_switch: bool) -> None:
        number = len(self.nodes) + 1
        # There is room for the LIDs of an adapter's second port.
        lid = 2 * number << self.lmc
        self.nodes[name] = Node(description, 0x0002C90300000000 + 16 * number, lid, is_switch)

    def connect(self, one: str, other: str) -> None:
        here, there = (max(self.nodes[end].cables, default=0) + 1 for end in (one, other))
        self.nodes[one].cables[here] = (other, there)
        self.nodes[other].cables[there] = (one, here)

    def cut(self, one: str, other: str) -> None:
        cables = self.nodes[one].cables
        port = next(port for port, plug in cables.items() if plug[0] == other)
        del self.nodes[other].cables[cables.pop(port)[1]]

    def text(self) -> str:
        """In the format of ibnetdiscover, which ibsim reads too."""
        return "".join(self._record(node) for node in self.nodes.values())

    def _record(self, node: Node) -> str:
        heading = f'\t{max(node.cables)} {node.identifier}\t\t# "{node.description}"'
        if node.is_switch:
            text = f"switchguid={node.guid:#x}({node.guid:x})\n"
            text += f"Switch{heading} base port 0 lid {node.lid} lmc 0\n"
        else:
            text = f"caguid={node.guid:#x}\nCa{heading}\n"
        for port, (name, far_port) in node.cables.items():
            peer = self.nodes[name]
            far_end = f"\t{peer.identifier}[{far_port}]"
            if not peer.is_switch:
                far_end += f"({peer.port_guid(far_port):x}) "
            if node.is_switch:
                text += f"[{port}]{far_end}\t\t# "
            else:
                lid = node.lid + (port - 1 << self.lmc)
                text += (
                    f"[{port}]({node.port_guid(port):x}) {far_end}\t\t# lid {lid} lmc {self.lmc} "
                )
            text += f'"{peer.description}" lid {peer.lid} 4xSDR\n'
        return text + "\n"

    def read_tables(self, dump: str) -> Tables:
        names = {node.port_guid(): name for name, node in self.nodes.items()}
        tables: Tables = {}
        for guid, body in re.findall(r"(?s)Unicast lids .*? guid (0x\w+)(.*?)lids dumped", dump):
            entries = re.findall(r"(?m)^0x\w+ (\d+) .*portguid (0x\w+)", body)
            tables[names[int(guid, 16)]] = {
                names[int(owner, 16)]: int(port)
                for port, owner in reversed(entries)
                if int(owner, 16) in names
            }
        return tables

    def trace(self, tables: Tables, source: str, destination: str) -> list[Plug]:
        """The ports that a message leaves by. Raises an exception unless it arrives."""
        exits: list[Plug] = []
        at = source
        while at != destination:
            plug = (at, tables[at][destination] if exits or at in tables else 1)
            if plug in exits:
                raise RuntimeError(f"the route from {source} to {destination} loops")
            exits.append(plug)
            at = self.nodes[at].cables[plug[1]][0]
        return exits

    def shift_loads(self, tables: Tables, job: Sequence[str], modulus: int = 0) -> list[int]:
        modulus = modulus or len(job)
        return [
            worst_load(
                self.trace(tables, source, job[partner])
                for rank, source in enumerate(job)
                if (partner := (rank + distance) % modulus) < len(job)
            )
            for distance in range(1, modulus)
        ]


def worst_load(routes: Iterable[list[Plug]]) -> int:
    return max(Counter(itertools.chain.from_iterable(routes)).values(), default=0)


def fat_tree(leaves: int, hosts: int, spines: int = 0, pods: int = 1, lmc: int = 0) -> Cabling:
    """`leaves` and `spines` are for each pod. By default the tree has full bisection."""
    cabling = Cabling(lmc)
    spines = spines or hosts
    lower = [cabling.add_switch(f"leaf{number}") for number in range(pods * leaves)]
    upper = [cabling.add_switch(f"spine{number}") for number in range(pods * spines)]
    for number in range(pods * leaves * hosts):
        cabling.add_host(f"node{number:02}", lower[number // hosts])
    for leaf, spine in itertools.product(range(pods * leaves), range(spines)):
        cabling.connect(lower[leaf], upper[leaf // leaves * spines + spine])
    for number in range(spines * leaves if pods > 1 else 0):
        core = cabling.add_switch(f"core{number}")
        for pod in range(pods):
            cabling.connect(upper[pod * spines + number // leaves], core)
    return cabling
