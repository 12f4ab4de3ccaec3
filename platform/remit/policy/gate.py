"""The gate that stands before every execution."""

from remit.language import Reason
from remit.policy.assembly import Assembly
from remit.policy.verdict import Verdict

_HELD = Reason("The system, the controller and the person's roles all allow it.")


def check_call(assembly: Assembly, key: str) -> Verdict:
    """A workflow passes as a whole here, and each of its steps comes to the gate again."""
    if key in assembly.workflows:
        return Verdict("allow", _HELD, assembly.system, key)
    controller = assembly.controllers.get(key)
    if controller is None:
        return Verdict("deny", assembly.why_withheld(key), assembly.system, key)
    if controller.needs_approval:
        reason = Reason("{key} needs a person's approval.", key=key)
        return Verdict("ask", reason, assembly.system, key, controller.approver_role, controller.writes)
    return Verdict("allow", _HELD, assembly.system, key, writes=controller.writes)
