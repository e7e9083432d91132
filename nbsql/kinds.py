"""The kinds of feature. Each is the folder of sql/ that has its name, and one entry here."""

from dataclasses import dataclass

from nbsql.spec import Role


@dataclass(frozen=True)
class Kind:
    name: str
    #: The roles whose columns become features of this kind.
    roles: tuple[Role, ...]
    #: The columns that its counts.sql fills, besides feature, tally and n.
    counted: tuple[str, ...]
    #: The public view that shows its likelihoods.sql: <model>_likelihoods or <model>_gaussians.
    view: str | None
    #: One row gives many observations, which the wide plan too must group by row again.
    regroups: bool = False


KINDS = (
    Kind("category", ("category",), ("value_key", "value"), "likelihoods"),
    Kind("dependent", (), ("parent_1", "parent_2", "value_key"), "likelihoods"),
    Kind("gaussian", ("number",), ("mean", "m2"), "gaussians"),
    Kind("words", ("text", "counts"), ("value_key",), "likelihoods", regroups=True),
)


def kind_for(role: Role) -> Kind:
    return next(kind for kind in KINDS if role in kind.roles)
