"""Lists a document's JavaScript objects, to reach a widget that a bundled library keeps in no global."""

from seedb_daemon.browsers.cdp import Json, Session


async def all_objects(session: Session, own_object: str, group: str) -> Json:
    """An argument for a function in the page's own world: an array of all the objects there.

    `own_object` is the id of any object of that world. It costs a garbage collection.
    """
    base = await session.send(
        "Runtime.callFunctionOn", functionDeclaration="() => Object.prototype", objectId=own_object
    )
    found = await session.send(
        "Runtime.queryObjects", prototypeObjectId=base["result"]["objectId"], objectGroup=group
    )
    return {"objectId": found["objects"]["objectId"]}
