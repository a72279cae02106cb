"""Deep linking: staff choose, inside the platform, what a link there leads to.

It happens in the platform's frame, without cookies. The ticket alone allows it, and logs nobody in.
"""

from collections.abc import Collection
from dataclasses import dataclass

from pydantic import BaseModel

from app.errors import UserError
from app.integrations.lti import messages
from app.integrations.lti.messages import Choosing, Link
from app.integrations.lti.platform import Tool
from app.labs import all_labs
from app.services import coursework
from app.services.admission import handshakes
from app.services.lti import columns, platforms
from app.services.people import Role
from app.services.use_case import Caller, Tx, reads


class Asked(BaseModel):
    """The answer to a handshake, whose ticket is then for `offer` and `reply`."""

    deployment: str
    choosing: Choosing


@dataclass(frozen=True)
class Offer:
    groups: dict[str, list[Link]]
    choosing: Choosing
    deployment: str


@reads(Role.VISITOR)
def offer(tx: Tx, ticket: str) -> Offer:
    asked = Asked.model_validate(handshakes.answered(tx, ticket, "choosing").answer)
    groups = {
        "Assignments": [columns.link_to(each) for each in coursework.load_all(tx)],
        "The whole course": [Link("/", tx.info.title)],
        "Topics": [Link(f"/topics/{each.id}", each.title) for each in tx.course.topics.values()],
        "Labs": [Link(f"/labs/{each.name}", each.title) for each in all_labs().values()],
    }
    return Offer(groups, asked.choosing, asked.deployment)


async def reply(caller: Caller, tool: Tool, ticket: str, pages: Collection[str]) -> tuple[str, str]:
    """Return where to post, and the signed message. With no pages it says that none was chosen."""
    offered = await offer(caller, ticket)
    chosen = [link for group in offered.groups.values() for link in group if link.page in pages]
    if len(chosen) < len(set(pages)):
        raise UserError("Something you chose is no longer in the course. Choose again.")
    if len(chosen) > 1 and not offered.choosing.accept_multiple:
        raise UserError("The platform takes only one link here.")
    platform = await platforms.current(caller)
    claims = messages.chosen_links(platform, tool, offered.deployment, offered.choosing, chosen)
    signer = await platforms.signer(caller)
    return offered.choosing.deep_link_return_url, signer.sign(claims, caller.tutor.clock())
