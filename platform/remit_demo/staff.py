"""The sample company's accounts, one for each kind of user."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Job:
    title: str
    roles: tuple[str, ...] = ()
    duties: tuple[str, ...] = ()
    administrator: bool = False


STAFF = {
    "admin": Job("Administrator", ("purchasing_manager", "sales_manager", "support_agent"), administrator=True),
    "editor": Job("Editor", ("sales_rep", "warehouse_clerk"), ("editor",)),
    "approver": Job("Approver", ("sales_manager",), ("approver",)),
    "auditor": Job("Auditor", duties=("auditor",)),
    "sales_rep": Job("Sales rep", ("sales_rep",)),
    "sales_manager": Job("Sales manager", ("sales_manager",)),
    "support_agent": Job("Support agent", ("support_agent",)),
    "warehouse_clerk": Job("Warehouse clerk", ("warehouse_clerk",)),
    "purchasing_manager": Job("Purchasing manager", ("purchasing_manager",)),
}
