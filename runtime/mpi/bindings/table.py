"""Reads routines.txt, and expands it into the routines that one host MPI has."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum


@dataclass(frozen=True)
class Kind:
    """A kind of parameter.

    `converted` is the C argument for the Fortran one, `{0}`. `{1}` is the parameter in its
    brackets. The functions and classes that it names are in runtime/mpi/fortran/.
    """

    c_type: str
    converted: str
    fortran_type: str | None = "MPI_Fint*"  # None if Fortran has no such parameter.
    large_type: str | None = None


HANDLES = ("Comm", "Datatype", "Errhandler", "Group", "Info", "Op", "Request")
KINDS = {
    "source": Kind("const void*", "buffer_of({0})", "void*"),
    "target": Kind("void*", "buffer_of({0})", "void*"),
    "int": Kind("int", "*{0}"),
    # Also arrays of LOGICAL, since C takes anything but 0 for true.
    "ints": Kind("const int*", "{0}"),
    "result": Kind("int*", "{0}"),
    "count": Kind("int", "*{0}", large_type="MPI_Count"),
    "counts": Kind("const int*", "{0}", large_type="const MPI_Count*"),
    "offsets": Kind("const int*", "{0}", large_type="const MPI_Aint*"),
    "addresses": Kind("const MPI_Aint*", "{0}", "MPI_Aint*"),
    "weights": Kind("const int*", "weights_of({0})"),
    "logical": Kind("int", "*{0} != 0"),
    "flag": Kind("int*", "Flag({0})"),
    "index": Kind("int*", "Index({0})"),
    "indices": Kind("int*", "Indices({0}, {1})"),
    "text": Kind("const char*", "trimmed({0}, {0}_length).c_str()", "const char*"),
    "argc": Kind("int*", "nullptr", None),
    "argv": Kind("char***", "nullptr", None),
    "Status": Kind("MPI_Status*", "Statuses({0})"),
    "Statuses": Kind("MPI_Status*", "Statuses({0}, *{1})"),
    "Requests": Kind("MPI_Request*", "Requests({0}, *{1})"),
    "PeerTypes": Kind("const MPI_Datatype*", "peer_types({0}, {1}, *comm)"),
    "OutgoingTypes": Kind("const MPI_Datatype*", "outgoing_types({0}, *comm)"),
    "IncomingTypes": Kind("const MPI_Datatype*", "incoming_types({0}, *comm)"),
    **{name: Kind(f"MPI_{name}", f"PMPI_{name}_f2c(*{{0}})") for name in HANDLES},
    "Datatype": Kind("MPI_Datatype", "PMPI_Type_f2c(*{0})"),
    **{
        f"{change}{name}": Kind(f"MPI_{name}*", f"{change}<{name}Handle>({{0}})")
        for change in ("New", "Updated")
        for name in ("Comm", "Request")
    },
}


@dataclass(frozen=True)
class Parameter:
    kind: Kind
    name: str
    related: str = ""


class Form(Enum):
    BY_HAND = 0
    BLOCKING = 1
    NONBLOCKING = 2
    PERSISTENT = 3


@dataclass(frozen=True)
class Routine:
    name: str  # In C, with its prefix.
    base: str  # As in the table.
    form: Form
    parameters: tuple[Parameter, ...]
    layouts: dict[str, str]  # By `send` and `receive`.
    is_large: bool = False

    def has(self, name: str) -> bool:
        return any(parameter.name == name for parameter in self.parameters)


ENTRY = re.compile(
    r"\s*(collective|by_hand) (\w+)\(([^)]*)\)((?:\n +(?:send|receive) \w+\(.*\))*)\n\s*"
)
PARAMETER = re.compile(r"\s*(\w+) (\w+)(?:\[(\w+)\])?")


def read_parameter(text: str) -> Parameter:
    match = PARAMETER.fullmatch(text)
    if not match or match[1] not in KINDS:
        raise ValueError(f"'{text.strip()}' is no parameter of a known kind")
    return Parameter(KINDS[match[1]], match[2], match[3] or "")


def read_table(text: str) -> Iterator[Routine]:
    text = re.sub(r"#.*", "", text)
    while text:
        match = ENTRY.match(text)
        if not match:
            raise ValueError(f"cannot read the entry '{text.strip().splitlines()[0]}'")
        form = Form.BLOCKING if match[1] == "collective" else Form.BY_HAND
        parameters = tuple(map(read_parameter, match[3].split(",")))
        layouts = dict(re.findall(r"(send|receive) (.*)", match[4]))
        yield Routine(f"MPI_{match[2]}", match[2], form, parameters, layouts)
        text = text[match.end() :]


def forms_of(routine: Routine) -> Iterator[Routine]:
    if routine.form is Form.BY_HAND:
        yield routine
        return
    request = Parameter(KINDS["NewRequest"], "request")
    info = Parameter(KINDS["Info"], "info")
    for name, form, more in (
        (routine.name, Form.BLOCKING, ()),
        (f"MPI_I{routine.base.lower()}", Form.NONBLOCKING, (request,)),
        (f"MPI_{routine.base}_init", Form.PERSISTENT, (info, request)),
        (f"MPIX_{routine.base}_init", Form.PERSISTENT, (info, request)),
    ):
        small = replace(routine, name=name, form=form, parameters=(*routine.parameters, *more))
        yield small
        yield replace(small, name=f"{name}_c", is_large=True)


def host_routines(table: str, headers: str) -> list[Routine]:
    """Those whose profiling names the host MPI's headers declare."""
    declared = set(re.findall(r"\bint\s+P(MPIX?_\w+)\s*\(", headers))
    forms = (form for routine in read_table(table) for form in forms_of(routine))
    return [routine for routine in forms if routine.name in declared]
