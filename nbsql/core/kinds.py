"""The kinds of feature. Each is the folder of sql/ that has its name, and one entry here."""

from typing import NamedTuple

from nbsql.core.spec import Role


class RoleOption(NamedTuple):
    """An option in `options.RoleOptions` that gives columns to a kind."""

    name: str
    #: How their cells are read.
    role: Role


class Kind(NamedTuple):
    name: str
    options: tuple[RoleOption, ...]
    #: The columns that its counts.sql fills, besides feature, tally and n.
    counted: tuple[str, ...]
    #: The public view that shows its likelihoods.sql: <model>_likelihoods or <model>_gaussians.
    view: str | None
    #: One row gives many observations.
    regroups: bool = False


KINDS = (
    Kind(
        "category",
        (RoleOption("category", "category"),),
        ("value_key", "value"),
        "likelihoods",
    ),
    Kind("dependent", (), ("parent_1", "parent_2", "value_key"), "likelihoods"),
    Kind(
        "gaussian",
        (RoleOption("number", "number"),),
        ("mean", "m2"),
        "gaussians",
    ),
    Kind("histogram", (), ("value_key", "mean", "m2"), "likelihoods"),
    Kind(
        "words",
        (
            RoleOption("text", "text"),
            RoleOption("counts", "counts"),
        ),
        ("value_key",),
        "likelihoods",
        regroups=True,
    ),
)

OPTIONS = {option.name: option for kind in KINDS for option in kind.options}


def kind_for(option: str) -> Kind:
    """A role that nobody asked for counts as the option of its name."""
    return next(kind for kind in KINDS if OPTIONS[option] in kind.options)
